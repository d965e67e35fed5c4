package org.tiercel.app.demo;

import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.tiercel.app.service.Observer;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairRecord;

/** Prints what the script does to the cloud, and what Tiercel really reports. */
final class Narrator implements Observer {
    private final PrintWriter out;
    private final Instant began = Instant.now();
    private final Map<String, RepairRecord> repairs = new ConcurrentHashMap<>();

    private volatile boolean quiet;

    Narrator(PrintWriter out) {
        this.out = out;
    }

    synchronized void heading(String text) {
        out.printf("%n%s%n", text);
        out.flush();
    }

    synchronized void say(String who, String text) {
        double seconds = Duration.between(began, Instant.now()).toMillis() / 1000.0;
        out.printf(Locale.ROOT, "%6.1f s  %-8s %s%n", seconds, who, Words.printable(text));
        out.flush();
    }

    /** From now on, prints only the findings that open. */
    void quieten() {
        quiet = true;
        repairs.clear();
    }

    /** The server's repair, once it is no longer running. */
    Optional<RepairRecord> outcome(String serverId) {
        return Optional.ofNullable(repairs.get(serverId))
                .filter(repair -> repair.state() != RepairRecord.State.RUNNING);
    }

    @Override
    public void finding(FindingChange change) {
        Finding finding = change.finding();
        if (change.change() == FindingChange.Change.OPENED) {
            say("finding", "%s: %s: %s".formatted(Words.of(finding.kind()), finding.summary(), finding.cause()));
        }
    }

    @Override
    public void repair(RepairRecord repair) {
        if (quiet) {
            return;
        }
        String state = Words.of(repair.state());
        say(
                "repair",
                repair.state() == RepairRecord.State.RUNNING
                        ? "%s: %s".formatted(repair.subject().name(), repair.summary())
                        : "%s: %s %s: %s"
                                .formatted(repair.subject().name(), Words.of(repair.kind()), state, repair.note()));
        repairs.put(repair.subject().id(), repair);
    }
}
