package org.tiercel.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.tiercel.core.Evidence;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Watched.Condition;

/** Tells a person what befell a process. */
final class ProcessWords {
    private ProcessWords() {}

    static Explanation exited(Incarnation process) {
        String name = process.subject().name();
        String guests = process.service().isCompute() ? " Its guests are not affected." : "";
        String advice = process.is(Condition.VANISHED)
                ? "How it ended is not known. Start it, or silence it if this is planned."
                : "Its log may say why. Start it again, or see its repair.";
        return new Explanation(
                Reason.PROCESS_EXITED,
                name + " is down",
                "%s exited at %s: %s"
                        .formatted(
                                name, Words.of(process.since()), process.seen().detail()),
                advice + guests,
                evidence(process));
    }

    static Explanation wedged(Incarnation process, Scene scene) {
        var evidence = evidence(process);
        var probing = scene.probing(process.service());
        probing.map(Probing::evidence).ifPresent(evidence::add);
        String cause = process.is(Condition.FROZEN)
                ? process.seen().detail()
                : probing.filter(known -> known.last().consumers() == 0).isPresent()
                        ? "its process lives, but has left the bus, which other services can use"
                        : "its process lives, but answers no ping, while other services do";
        return new Explanation(
                Reason.PROCESS_WEDGED,
                process.subject().name() + " is alive but wedged",
                cause,
                "It may yet go on. A restart ends the wait, but fails whatever it has under way.",
                evidence);
    }

    private static List<Evidence> evidence(Incarnation process) {
        var evidence = new ArrayList<>(List.of(process.evidence()));
        Stream.ofNullable(process.note()).forEach(evidence::add);
        return evidence;
    }

    /** Why a finding about the process no longer holds. */
    static String recovery(Incarnation process, Ground ground) {
        if (process.is(Condition.STOPPED)) {
            return "it was stopped";
        }
        if (ground.hasAnsweredSince(process.service(), ground.scene().now().minus(Patience.FRESH_READING))) {
            return "it answers again";
        }
        return ground.isCurrent(process.host()) && !process.service().isCompute()
                ? "it runs again"
                : "Tiercel can no longer tell whether it is wedged";
    }
}
