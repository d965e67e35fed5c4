package org.tiercel.web;

import java.time.Instant;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.Layer;
import org.tiercel.core.Member;
import org.tiercel.core.Overview;
import org.tiercel.core.Silence;
import org.tiercel.core.repair.Control;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord;

/**
 * The service at a glance. Each count has every key, with zeros.
 *
 * @param steeringProblem why the reconciler could not be asked; {@code paused}, {@code repairs} and {@code silences} are then null
 * @param epoch of the lease, whichever member holds it; null where none does
 * @param layers all of them, hosts and spies included
 */
public record StatusReport(
        String version,
        String cloud,
        Instant startedAt,
        boolean ready,
        List<String> waitingFor,
        boolean leader,
        String node,
        @Nullable Long epoch,
        List<Member> members,
        Map<RepairKind, RepairMode> modes,
        @Nullable Boolean paused,
        @Nullable String brakedBy,
        @Nullable String steeringProblem,
        Map<Finding.Kind, Integer> openFindings,
        Map<Layer.State, Integer> layers,
        Map<Layer.State, Integer> hosts,
        Map<Layer.State, Integer> spies,
        @Nullable Map<RepairRecord.State, Integer> repairs,
        @Nullable Integer silences,
        @Nullable Integer awaitingApproval) {

    static StatusReport of(Overview overview, Control control, List<RepairRecord> repairs, List<Silence> silences) {
        return of(overview, control, repairs, silences.size(), null);
    }

    static StatusReport withoutSteering(Overview overview, String problem) {
        return of(overview, null, null, null, problem);
    }

    private static StatusReport of(
            Overview overview,
            @Nullable Control control,
            @Nullable List<RepairRecord> repairs,
            @Nullable Integer silences,
            @Nullable String problem) {
        var status = overview.status();
        var layers = overview.layers();
        return new StatusReport(
                status.version(),
                status.cloud(),
                status.startedAt(),
                status.ready(),
                status.waitingFor(),
                status.leader(),
                status.node(),
                status.members().stream()
                        .map(Member::epoch)
                        .filter(epoch -> epoch > 0)
                        .findAny()
                        .orElse(null),
                status.members(),
                new TreeMap<>(status.modes()),
                control == null ? null : control.paused(),
                control == null ? null : control.brakedBy(),
                problem,
                tally(
                        Finding.Kind.class,
                        overview.findings().stream().filter(Finding::isOpen).map(Finding::kind)),
                tally(Layer.State.class, layers.stream().map(Layer::state)),
                tally(layers, Layer.HOST),
                tally(layers, Layer.SPY),
                repairs == null
                        ? null
                        : tally(RepairRecord.State.class, repairs.stream().map(RepairRecord::state)),
                silences,
                repairs == null
                        ? null
                        : (int) repairs.stream()
                                .filter(RepairRecord::awaitsApproval)
                                .count());
    }

    private static Map<Layer.State, Integer> tally(Collection<Layer> layers, String name) {
        return tally(
                Layer.State.class,
                layers.stream().filter(layer -> layer.name().equals(name)).map(Layer::state));
    }

    private static <E extends Enum<E>> Map<E, Integer> tally(Class<E> type, Stream<E> values) {
        var counts = new EnumMap<E, Integer>(type);
        EnumSet.allOf(type).forEach(value -> counts.put(value, 0));
        values.forEach(value -> counts.merge(value, 1, Integer::sum));
        return counts;
    }
}
