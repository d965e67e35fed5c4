package org.tiercel.drill.trial;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;

/** What must hold of a cloud after a fault. It shares nothing with Tiercel's detectors, so that it can judge them. */
final class Specification {
    private static final Set<String> RUNNING = Set.of("ACTIVE", "VERIFY_RESIZE");
    private static final Set<String> AT_REST = Set.of("ACTIVE", "VERIFY_RESIZE", "SHUTOFF", "ERROR", "SOFT_DELETED");
    private static final Set<String> VOLUME_AT_REST = Set.of("available", "in-use", "error");
    private static final Set<String> MOVE_OVER =
            Set.of("error", "failed", "confirmed", "reverted", "completed", "done", "cancelled");

    private final Reality reality;
    private final List<Violation> found = new ArrayList<>();

    private Specification(Reality reality) {
        this.reality = reality;
    }

    static List<Violation> of(Reality reality) {
        var check = new Specification(reality);
        Reality.Vm server = reality.server();
        if (server == null) {
            check.gone();
        } else if (!server.task().isEmpty() || !AT_REST.contains(server.status())) {
            // What it holds meanwhile is no second violation.
            check.add(
                    Violation.Rule.UNSTABLE,
                    Violation.Category.STATE_TRANSITION,
                    "the server stays in " + server.state());
        } else {
            check.guest(server);
            check.belongings(server);
            check.moves();
        }
        check.volume();
        return check.found;
    }

    /** Every request of a drill is valid, and the cloud has room for it. */
    static List<Violation> of(Answer answer, Duration limit, @Nullable Reality reality) {
        var found = new ArrayList<Violation>();
        if (answer.millis() > limit.toMillis()) {
            found.add(new Violation(
                    Violation.Rule.LATE_ANSWER,
                    Violation.Category.TIMEOUT,
                    "the API did not answer within " + Words.of(limit)));
        }
        String fault = reality == null || reality.server() == null
                ? ""
                : reality.server().fault();
        if (answer.status() / 100 == 4) {
            found.add(blame("the API blamed the user: " + answer.status() + " " + answer.text()));
        } else if (fault.contains("No valid host")) {
            found.add(blame("the server's fault blames a lack of room: " + fault));
        }
        return found;
    }

    private static Violation blame(String text) {
        return new Violation(Violation.Rule.WRONG_BLAME, Violation.Category.RETURN_CODE, text);
    }

    private void gone() {
        leakIf(!reality.guests().isEmpty(), "the server is gone, and its guest runs on");
        leakIf(!reality.ports().isEmpty(), "the server is gone, and its port is left");
        leakIf(!reality.holds().isEmpty(), "the server is gone, and its allocation is left");
        leakIf(
                reality.moves().stream().anyMatch(move -> !move.holds().isEmpty()),
                "the server is gone, and its migration's allocation is left");
    }

    private void guest(Reality.Vm server) {
        if (RUNNING.contains(server.status())) {
            untrueIf(
                    !reality.guests().equals(List.of(server.host())),
                    "the server is %s on %s, and its guest runs %s"
                            .formatted(
                                    server.status(),
                                    server.host(),
                                    reality.guests().isEmpty()
                                            ? "nowhere"
                                            : "on " + String.join(" and ", reality.guests())));
        } else {
            untrueIf(!reality.guests().isEmpty(), "the server is " + server.status() + ", and its guest runs");
        }
    }

    private void belongings(Reality.Vm server) {
        leakIf(reality.ports().size() > 1, "the server has " + reality.ports().size() + " ports, and asked for one");
        if (server.host().isEmpty()) {
            leakIf(!reality.holds().isEmpty(), "the server has no host, and holds an allocation");
        } else if (server.status().equals("ERROR")) {
            untrueIf(
                    reality.holds().stream().anyMatch(hold -> !hold.node().equals(server.node())),
                    "the server's allocation is on another host than its own");
        } else {
            untrueIf(reality.ports().isEmpty(), "the server is " + server.status() + " with no port");
            untrueIf(
                    !reality.holds().equals(List.of(new Reality.Hold(server.node(), server.vcpus()))),
                    "the server's allocation does not match its host and flavor");
        }
    }

    private void moves() {
        for (Reality.Move move : reality.moves()) {
            if (MOVE_OVER.contains(move.status())) {
                leakIf(!move.holds().isEmpty(), "a migration that is over holds an allocation");
            } else if (!move.status().equals("finished") || !reality.is("VERIFY_RESIZE")) {
                add(Violation.Rule.UNSTABLE, Violation.Category.STATE_TRANSITION, "a migration stays " + move.status());
            }
        }
    }

    private void volume() {
        Reality.Disk volume = reality.volume();
        if (volume == null) {
            return;
        }
        if (!VOLUME_AT_REST.contains(volume.status())) {
            add(Violation.Rule.UNSTABLE, Violation.Category.STATE_TRANSITION, "the volume stays " + volume.status());
            return;
        }
        boolean used = volume.status().equals("in-use");
        boolean listed = reality.server() != null && reality.server().volumes().contains(volume.id());
        untrueIf(
                used != listed,
                "the volume is %s, and Nova %s it as attached"
                        .formatted(volume.status(), listed ? "lists" : "does not list"));
        leakIf(volume.attachments().size() > (used ? 1 : 0), "the volume has an attachment too many");
    }

    private void untrueIf(boolean broken, String text) {
        if (broken) {
            add(Violation.Rule.UNTRUE, Violation.Category.CROSS_LAYER, text);
        }
    }

    private void leakIf(boolean broken, String text) {
        if (broken) {
            add(Violation.Rule.LEAK, Violation.Category.PERIODIC_CHECK, text);
        }
    }

    private void add(Violation.Rule rule, Violation.Category category, String text) {
        found.add(new Violation(rule, category, text));
    }
}
