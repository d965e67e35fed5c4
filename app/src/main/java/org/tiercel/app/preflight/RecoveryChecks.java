package org.tiercel.app.preflight;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.tiercel.app.preflight.Check.Result;
import org.tiercel.app.settings.Spelling;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.repair.Recovery;
import org.tiercel.reconciler.FenceAgent;

/**
 * Holds the fence devices and the shared storage in the settings against the cloud. It switches no power.
 *
 * @param computes empty where Nova could not be asked
 */
record RecoveryChecks(Recovery recovery, List<ComputeService> computes, Consumer<Check> report) {
    private static final String FENCING = "fencing";
    private static final String STORAGE = "storage";
    private static final int AT_ONCE = 16;
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    void run() throws InterruptedException {
        List<String> hosts =
                computes.stream().map(ComputeService::host).sorted().toList();
        if (!recovery.fences().isEmpty()) {
            judge(askDevices());
            if (!hosts.isEmpty()) {
                compareFences(hosts);
            }
        }
        if (!hosts.isEmpty()) {
            recovery.sharedStorage().forEach(glob -> compareStorage(glob, hosts));
        }
    }

    /** A host whose turn did not come in time is left out. */
    private Map<String, FenceAgent.Answer> askDevices() throws InterruptedException {
        var calls = new LinkedHashMap<String, Callable<FenceAgent.Answer>>();
        recovery.fences().forEach((host, device) -> calls.put(host, new FenceAgent(device)::status));
        var answers = new LinkedHashMap<String, FenceAgent.Answer>();
        ExecutorService pool = Executors.newFixedThreadPool(AT_ONCE);
        try {
            var futures = pool.invokeAll(calls.values(), PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .iterator();
            for (String host : calls.keySet()) {
                var future = futures.next();
                if (!future.isCancelled()) {
                    answers.put(host, future.get());
                }
            }
            return answers;
        } catch (ExecutionException e) {
            throw new IllegalStateException("A fence agent gives an answer whatever happens", e);
        } finally {
            pool.shutdownNow();
        }
    }

    private void judge(Map<String, FenceAgent.Answer> answers) {
        Set<String> up = computes.stream()
                .filter(ComputeService::up)
                .map(ComputeService::host)
                .collect(Collectors.toSet());
        var fine = new ArrayList<FenceAgent.Power>();
        answers.forEach((host, answer) -> {
            if (answer.power() == FenceAgent.Power.UNKNOWN) {
                report.accept(Check.of(Result.FAILED, FENCING, host + ": " + answer.detail()));
            } else if (answer.power() == FenceAgent.Power.OFF && up.contains(host)) {
                report.accept(Check.of(
                        Result.FAILED,
                        FENCING,
                        host + ": its device says that the power is off, but Nova calls its compute up",
                        "Unless the host went off within the last minute, this is another machine's device,",
                        "and the host's servers would be evacuated while they still run. Check its options."));
            } else {
                fine.add(answer.power());
            }
        });
        if (!fine.isEmpty()) {
            int off = Collections.frequency(fine, FenceAgent.Power.OFF);
            report.accept(Check.of(
                    Result.OK,
                    FENCING,
                    "%s answered: %d on, %d off"
                            .formatted(Words.count(fine.size(), "device"), fine.size() - off, off)));
        }
        List<String> unasked = without(recovery.fences().keySet(), answers.keySet());
        if (!unasked.isEmpty()) {
            report.accept(Check.of(
                    Result.UNREACHABLE,
                    FENCING,
                    "no status within " + Words.of(PATIENCE) + " for " + Check.some(unasked)));
        }
    }

    private void compareFences(List<String> hosts) {
        List<String> bare = without(hosts, recovery.fences().keySet());
        if (!bare.isEmpty()) {
            report.accept(Check.of(
                    Result.WARNING,
                    FENCING,
                    "no fence device for " + Words.count(bare.size(), "compute") + ": " + Check.some(bare),
                    "A compute without one is never evacuated. Add it under fencing.hosts."));
        }
        List<String> strangers = without(recovery.fences().keySet(), Set.copyOf(hosts));
        if (!strangers.isEmpty()) {
            report.accept(Check.of(
                    Result.WARNING,
                    FENCING,
                    "Nova knows no compute named " + Check.some(strangers),
                    Spelling.closest(strangers.get(0), bare)
                            .map(meant -> "Did you mean " + meant + " for " + strangers.get(0) + "?")
                            .orElse("Spell each host as in: openstack compute service list")));
        }
    }

    private void compareStorage(String glob, List<String> hosts) {

        long matched =
                hosts.stream().filter(host -> Recovery.matches(glob, host)).count();
        report.accept(
                matched > 0
                        ? Check.of(
                                Result.OK,
                                STORAGE,
                                "shared-storage " + glob + " matches " + Words.count(matched, "compute"))
                        : Check.of(
                                Result.WARNING,
                                STORAGE,
                                "shared-storage " + glob + " matches no compute",
                                "Nova knows " + Check.some(hosts) + "."));
    }

    private static List<String> without(Collection<String> names, Set<String> others) {
        return names.stream().filter(name -> !others.contains(name)).toList();
    }
}
