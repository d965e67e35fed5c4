package org.tiercel.app.check;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.tiercel.core.Finding;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Examiner;
import org.tiercel.core.audit.Gap;
import org.tiercel.core.audit.Inventory;
import org.tiercel.core.audit.Seen;
import org.tiercel.core.cloud.Cloud;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.rules.Stalls;
import org.tiercel.rules.audit.Audit;

/** One audit: a survey, then two looks at each suspect. Only what both looks show is a finding. */
record Checkup(Examiner examiner, Cloud cloud, Consumer<String> progress, Duration grace) {
    private static final int AT_ONCE = 4;

    /** @param gaps what could not be seen, and so may hide more */
    record Result(Inventory inventory, List<Finding> findings, List<Gap> gaps) {}

    Result run() throws InterruptedException {
        Inventory inventory = examiner.survey(progress);
        var gaps = new ArrayList<>(inventory.gaps());
        var suspects = new LinkedHashMap<String, Subject>();
        Stream.concat(Stalls.suspects(inventory).stream(), Audit.suspects(inventory, Map.of()).stream())
                .forEach(subject -> suspects.putIfAbsent(subject.type() + subject.id(), subject));
        var first = look("first look", List.copyOf(suspects.values()), inventory.computes(), gaps);
        var findings = new LinkedHashMap<String, Finding>();
        if (!first.isEmpty()) {
            progress.accept("waiting: " + Words.of(grace) + ", to tell what is wrong from what is passing");
            TimeUnit.MILLISECONDS.sleep(grace.toMillis());
            look("second look", List.copyOf(first.keySet()), computes(gaps), gaps)
                    .forEach((subject, now) -> {
                        var before = first.getOrDefault(subject, List.of()).stream()
                                .map(Finding::id)
                                .toList();
                        now.stream().filter(it -> before.contains(it.id())).forEach(it -> findings.put(it.id(), it));
                    });
        }
        return new Result(
                inventory,
                List.copyOf(findings.values()),
                gaps.stream().distinct().toList());
    }

    private List<ComputeService> computes(List<Gap> gaps) {
        try {
            return cloud.computes();
        } catch (CloudException e) {
            gaps.add(new Gap("compute services", e.getMessage()));
            return List.of();
        }
    }

    /** @return only the subjects with which something seems wrong */
    private Map<Subject, List<Finding>> look(
            String stage, List<Subject> subjects, List<ComputeService> computes, List<Gap> gaps)
            throws InterruptedException {
        ExecutorService readers = Executors.newFixedThreadPool(AT_ONCE);
        try {
            List<Future<Dossier>> dossiers = subjects.stream()
                    .map(subject -> readers.submit(() -> examiner.examine(subject)))
                    .toList();
            var found = new LinkedHashMap<Subject, List<Finding>>();
            for (int i = 0; i < subjects.size(); i++) {
                Subject subject = subjects.get(i);
                progress.accept("%s: %d of %d".formatted(stage, i + 1, subjects.size()));
                try {
                    // Each of the client's calls has its own deadline.
                    List<Finding> findings = judge(dossiers.get(i).get(), computes);
                    if (!findings.isEmpty()) {
                        found.put(subject, findings);
                    }
                } catch (ExecutionException e) {
                    if (!(e.getCause() instanceof CloudException failure)) {
                        throw new IllegalStateException(e);
                    }
                    gaps.add(new Gap(Words.of(subject.type()) + " " + subject.id(), failure.getMessage()));
                }
            }
            return found;
        } finally {
            readers.shutdownNow();
        }
    }

    /** The audit has read Nova's side of a volume too, so its flaw says more than that the volume is slow. */
    static List<Finding> judge(Dossier dossier, List<ComputeService> computes) {
        return Audit.judge(dossier, Seen.NOTHING)
                .map(flaw -> AsFinding.of(flaw, dossier.at()))
                .or(() -> Stalls.judge(dossier, computes))
                .stream()
                .toList();
    }
}
