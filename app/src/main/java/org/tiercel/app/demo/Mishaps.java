package org.tiercel.app.demo;

import java.time.Duration;
import java.util.List;
import org.tiercel.simulator.SimulatedCloud;

/** What follows the script, for ever: a fault, ordinary requests, and an operator who clears up after the fault. */
final class Mishaps {
    /** Faults strike only the first so many computes. */
    static final int COMPUTES = 4;

    private static final Duration ROUND = Duration.ofSeconds(30);
    private static final Duration BETWEEN_REQUESTS = Duration.ofMillis(500);

    private final SimulatedCloud cloud;
    private final Fleet fleet;
    private final Users users;
    private final Script script;

    Mishaps(SimulatedCloud cloud, Fleet fleet, Users users, Script script) {
        this.cloud = cloud;
        this.fleet = fleet;
        this.users = users;
        this.script = script;
    }

    void goOn() throws InterruptedException {
        carryOn();
        fleet.restart(Script.CRASHED);
        // Five kinds on four computes: each kind comes to each compute in turn.
        for (int round = 0; ; round = (round + 1) % (5 * COMPUTES)) {
            String host = "compute-" + (1 + round % COMPUTES);
            int kind = round % 5;
            script.attempt(() -> {
                List<String> victims = strike(kind, host);
                carryOn();
                clearUp(host, victims);
            });
            script.keepAProposal();
        }
    }

    private List<String> strike(int kind, String host) throws InterruptedException {
        String queue = "compute." + host;
        if (kind == 1) {
            cloud.hold("spawn");
            var builds = List.of(users.boot(host), users.boot(host), users.boot(host));
            Script.until(() -> cloud.held("spawn").containsAll(builds));
            fleet.crash(host);
            cloud.release("spawn");
            return builds;
        }
        String id = users.boot(host);
        Script.until(() -> !cloud.describe(id).startsWith("BUILD"));
        if (!cloud.describe(id).equals("ACTIVE")) {
            return List.of(id);
        }
        switch (kind) {
            case 0 -> script.lose(queue, () -> cloud.reboot(id));
            case 2 -> script.lose(queue, () -> cloud.stop(id));
            case 3 -> {
                cloud.freeze(host);
                cloud.reboot(id);
            }
            default -> script.lose(queue, () -> cloud.delete(id));
        }
        return List.of(id);
    }

    private void clearUp(String host, List<String> victims) throws InterruptedException {
        fleet.restart(host);
        cloud.thaw(host);
        Script.until(() -> cloud.isUp(host));
        Thread.sleep(2000); // The compute first finishes what waited for it.
        victims.forEach(cloud::discard);
        cloud.purgeHistory(Duration.ofHours(1));
    }

    private void carryOn() throws InterruptedException {
        for (long left = ROUND.dividedBy(BETWEEN_REQUESTS); left > 0; left--) {
            users.act();
            Thread.sleep(BETWEEN_REQUESTS.toMillis());
        }
    }
}
