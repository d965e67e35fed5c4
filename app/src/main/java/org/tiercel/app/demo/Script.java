package org.tiercel.app.demo;

import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.simulator.SimulatedCloud;

/** The demo's faults. It only breaks things and waits: every finding and repair is Tiercel's own. */
final class Script {
    static final String CRASHED = "compute-4";

    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final SimulatedCloud cloud;
    private final Fleet fleet;
    private final Narrator narrator;
    private String unscheduled = "";

    Script(SimulatedCloud cloud, Fleet fleet, Narrator narrator) {
        this.cloud = cloud;
        this.fleet = fleet;
        this.narrator = narrator;
    }

    /** @param name of the first fault's server */
    void play(String name, URI url) throws InterruptedException {
        String web = boot(name, "compute-1", "web-shop");
        String database = boot("db-1", "compute-2", "payments");

        narrator.heading("1. A user stops " + Words.printable(name)
                + ", and the broker loses the message. Nova would wait for ever.");
        lose("compute.compute-1", () -> cloud.stop(web));
        show(web);
        report(web);

        narrator.heading("2. The message that should build web-2 is lost. The server holds capacity, and never boots.");
        cloud.unbind("compute.compute-3");
        String unbuilt = cloud.boot("web-2", "compute-3", "web-shop");
        until(() -> cloud.hasAllocation(unbuilt));
        lose("compute.compute-3", () -> {});
        show(unbuilt);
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
        keepAProposal();
        show(unscheduled);
        var proposal = outcome(unscheduled);

        narrator.heading("5. compute-4 crashes while it builds batch-1 and batch-2. Its spy sees that at once.");
        cloud.hold("spawn");
        String crashed = cloud.boot("batch-1", CRASHED, "analytics");
        String other = cloud.boot("batch-2", CRASHED, "build-farm");
        until(() -> cloud.held("spawn").containsAll(List.of(crashed, other)));
        fleet.crash(CRASHED);
        cloud.release("spawn");
        show(crashed);
        narrator.heading("""
                Meanwhile, try these in another terminal. Ctrl-C ends the demo.
                  export TIERCEL_URL=%s
                  ./tiercel findings --all
                  ./tiercel explain %s
                  ./tiercel approve %s
                  ./tiercel spot show
                """.formatted(url, proposal.findingId(), proposal.id()));
        report(crashed);
        narrator.heading(
                "That was the last fault of the story. Users carry on, and something breaks twice a minute: " + url);
    }

    interface Scene {
        void play() throws InterruptedException;
    }

    /** A visitor may silence or disable a host, after which a scene does not go as written. The demo goes on. */
    void attempt(Scene scene) throws InterruptedException {
        try {
            scene.play();
        } catch (Stalled e) {
            cloud.release("spawn");
            narrator.say("demo", "Something did not happen within " + Words.of(PATIENCE) + ". Moving on.");
        }
    }

    private static final class Stalled extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** Loses a request that only a person may end, unless the last such one is still there. */
    void keepAProposal() {
        if (cloud.describe(unscheduled).equals("DELETED")) {
            cloud.unbind("conductor");
            unscheduled = cloud.boot("web-3", null, "web-shop");
            cloud.bind("conductor");
        }
    }

    private String boot(String name, String host, String project) throws InterruptedException {
        String id = cloud.boot(name, host, project);
        until(() -> cloud.describe(id).equals("ACTIVE"));
        return id;
    }

    /** The queue stays unbound for long enough that Nova has sent the cast. */
    void lose(String queue, Runnable request) throws InterruptedException {
        cloud.unbind(queue);
        request.run();
        Thread.sleep(700);
        cloud.bind(queue);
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

    static void until(BooleanSupplier condition) throws InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!condition.getAsBoolean()) {
            if (Instant.now().isAfter(deadline)) {
                throw new Stalled();
            }
            Thread.sleep(50);
        }
    }
}
