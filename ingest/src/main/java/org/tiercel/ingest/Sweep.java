package org.tiercel.ingest;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Command;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.core.Subject;
import org.tiercel.core.Worker;
import org.tiercel.core.audit.Examiner;
import org.tiercel.rules.Sources;

/** Feeds the audit: surveys the cloud, reads dossiers, and says what it could not see. Readiness never waits for it. */
public final class Sweep implements AutoCloseable {
    private static final Duration GLANCE = Duration.ofMillis(200);

    private final List<Worker> workers = new ArrayList<>();
    private final Dossiers dossiers;

    /**
     * @param every null for no surveys
     * @param watching whether the rest of Tiercel sees the cloud; if not, its blind spots say all that there is to say
     */
    public Sweep(
            Examiner examiner,
            @Nullable Duration every,
            int callsPerSecond,
            GuestLists guests,
            BooleanSupplier watching,
            Outlet<Event> events) {
        dossiers = new Dossiers(examiner, events, callsPerSecond);
        var surveyor = every == null ? null : new Surveyor(examiner, every, callsPerSecond, guests, dossiers::suspect);
        var lookout = new Lookout(new Subject(Subject.Type.CLOUD, Sources.AUDIT, "all that it audits"), events);
        workers.add(Worker.start("reading dossiers", GLANCE, dossiers::readWaiting));
        if (surveyor != null) {
            workers.add(Worker.start("surveying", GLANCE, () -> {
                if (watching.getAsBoolean()) {
                    surveyor.surveyIfDue(Instant.now());
                }
            }));
        }
        workers.add(Worker.start("reporting the audit's sight", GLANCE, () -> {
            String gaps = surveyor == null ? null : surveyor.problem();
            String problem = gaps != null ? gaps : dossiers.problem();
            lookout.update(watching.getAsBoolean() ? problem : null);
        }));
    }

    public void obey(Command command) {
        if (command instanceof Command.Examine examine) {
            dossiers.ask(examine.subject());
        }
    }

    /** So that a finding is resolved as soon as its flaw is mended. */
    public void repaired(Finding finding) {
        if (finding.kind() == Finding.Kind.ORPHAN || finding.kind() == Finding.Kind.STATE_MISMATCH) {
            dossiers.ask(finding.subject());
        }
    }

    @Override
    public void close() {
        workers.forEach(Worker::close);
    }
}
