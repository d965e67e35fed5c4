package org.tiercel.app.demo;

import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.simulator.SimulatedCloud;

/** The demo's faults. It only breaks things and waits: every finding and repair is Tiercel's own. */
record Script(SimulatedCloud cloud, Narrator narrator, URI url) {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    void play() throws InterruptedException {
        String web = boot("web-1", "compute-1");
        String database = boot("db-1", "compute-2");

        narrator.heading("1. A user stops web-1, and the broker loses the message. Nova would wait for ever.");
        lose("compute.compute-1", web, () -> cloud.stop(web));
        report(web);

        narrator.heading("2. The message that should build web-2 is lost. The server holds capacity, and never boots.");
        cloud.unbind("compute.compute-3");
        String unbuilt = cloud.boot("web-2", "compute-3");
        until(() -> cloud.hasAllocation(unbuilt));
        lose("compute.compute-3", unbuilt, () -> {});
        report(unbuilt);

        narrator.heading(
                "3. compute-2 hangs for a while during a reboot of db-1. That is slow, not stuck: a repair would be wrong.");
        cloud.freeze("compute-2");
        cloud.reboot(database);
        show(database);
        Thread.sleep(4000);
        cloud.thaw("compute-2");
        until(() -> cloud.describe(database).equals("ACTIVE"));
        show(database);

        narrator.heading(
                "4. The request for web-3 never reaches the conductor. Only a delete can end it, so Tiercel asks first.");
        cloud.unbind("conductor");
        String request = cloud.boot("web-3", null);
        cloud.bind("conductor");
        show(request);
        var proposal = outcome(request);

        narrator.heading("5. compute-4 crashes while it builds batch-1. Tiercel waits until it is certain.");
        cloud.hold("spawn");
        String crashed = cloud.boot("batch-1", "compute-4");
        until(() -> cloud.held("spawn").contains(crashed));
        cloud.kill("compute-4");
        cloud.release("spawn");
        show(crashed);
        narrator.heading("""
                Meanwhile, try these in another terminal. Ctrl-C ends the demo.
                  export TIERCEL_URL=%s
                  ./tiercel findings --all
                  ./tiercel explain %s
                  ./tiercel approve %s
                """.formatted(url, proposal.findingId(), proposal.id()));
        report(crashed);
        narrator.heading("That was the last fault. Tiercel goes on serving " + url);
    }

    private String boot(String name, String host) throws InterruptedException {
        String id = cloud.boot(name, host);
        until(() -> cloud.describe(id).equals("ACTIVE"));
        return id;
    }

    /** The queue stays unbound for long enough that Nova has sent the cast. */
    private void lose(String queue, String serverId, Runnable request) throws InterruptedException {
        cloud.unbind(queue);
        request.run();
        Thread.sleep(700);
        cloud.bind(queue);
        show(serverId);
    }

    private void report(String serverId) throws InterruptedException {
        outcome(serverId);
        show(serverId);
    }

    private RepairRecord outcome(String serverId) throws InterruptedException {
        until(() -> narrator.outcome(serverId).isPresent());
        return narrator.outcome(serverId).orElseThrow();
    }

    private void show(String serverId) {
        narrator.say(
                "cloud",
                "%s, with %s guest running and %s allocation"
                        .formatted(
                                cloud.describe(serverId),
                                cloud.guests().containsKey(serverId) ? "its" : "no",
                                cloud.hasAllocation(serverId) ? "an" : "no"));
    }

    private static void until(BooleanSupplier condition) throws InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!condition.getAsBoolean()) {
            if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException(
                        "the demo waited " + Words.of(PATIENCE) + " for something that did not happen");
            }
            Thread.sleep(50);
        }
    }
}
