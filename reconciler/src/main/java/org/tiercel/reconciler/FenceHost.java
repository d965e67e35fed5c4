package org.tiercel.reconciler;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.tiercel.bus.Outlet;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.core.Finding.Reason;
import org.tiercel.core.Ids;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.ServiceRecord;
import org.tiercel.core.repair.FenceDevice;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.reconciler.FenceAgent.Power;

/**
 * Cuts the power of a host that is gone, confirms that, and forces its compute down. The detectors are told each outcome
 * before the journal is, so that after a crash they are told again.
 */
record FenceHost(Surroundings around, Supplier<List<Entry>> journal, PowerReadings power, Outlet<Event> events)
        implements Remedy {
    /** For which a heartbeat from just before the cut may still count as live. */
    private static final Duration LAST_BEAT = Duration.ofSeconds(30);

    /** After a gap: for a spy to find Kafka again, for its peers to be asked, and for the finding to be resolved. */
    private static final Duration RETURN = Duration.ofSeconds(20);

    private static final String STILL_HEARD = "its spy still reports, so the controller may be another host's";

    @Override
    public List<Lead> leads(List<Finding> open, List<Entry> entries) {
        return open.stream()
                .filter(finding -> finding.reason() == Reason.HOST_UNREACHABLE)
                .filter(finding -> entries.stream().noneMatch(entry -> covers(entry, finding)))
                .map(finding -> new Lead("fence " + finding.id(), Duration.ofSeconds(1), () -> List.of(draft(finding))))
                .toList();
    }

    private boolean covers(Entry entry, Finding finding) {
        return entry.is(RepairKind.FENCE_HOST)
                && entry.subjectId().equals(finding.subject().id())
                && (!entry.isOver() || entry.id().equals(id(finding)));
    }

    /** A host that was skipped for want of an agent is fenced once it has one. */
    private String id(Finding finding) {
        boolean hasAgent =
                around.recovery().fences().containsKey(finding.subject().id());
        return Ids.of("r", RepairKind.FENCE_HOST, finding.id(), hasAgent);
    }

    private Entry draft(Finding finding) throws CloudException {
        String host = finding.subject().id();
        FenceDevice device = around.recovery().fences().get(host);
        var service = device == null
                ? Optional.<ServiceRecord>empty()
                : around.hosts().service(host);
        var draft = new Draft(
                id(finding),
                finding.id(),
                RepairKind.FENCE_HOST,
                finding.subject(),
                Target.compute(host, service.map(ServiceRecord::id).orElse(null)),
                around.now());
        if (device == null) {
            return draft.skipped(PowerReadings.noDevice(host));
        }
        var calls = new ArrayList<>(List.of(
                Draft.call(Act.POWER_OFF, FenceAgent.describe(device, "off")),
                Draft.call(Act.POWER_STATUS, FenceAgent.describe(device, "status"))));
        service.filter(found -> !isForcedByOperator(found))
                .ifPresent(found -> calls.add(Draft.cloudCall(
                        found.compute().isRetired() ? Act.FORCE_DOWN : Act.FORCE_DOWN_AND_DISABLE, found.id())));
        return draft.proposed(
                calls.size() > 2 ? "cut its power, and force its compute down" : "cut its power",
                calls,
                doubts(service));
    }

    private boolean isForcedByOperator(ServiceRecord service) {
        return service.compute().forcedDown() && !new Debts(journal.get()).hasForcedDown(service);
    }

    private List<String> doubts(Optional<ServiceRecord> service) {
        if (service.isEmpty()) {
            return List.of("Nova lists no compute on it, so Tiercel does not know what it runs");
        }
        if (isForcedByOperator(service.get())) {
            return List.of("an operator has forced its compute down");
        }
        return service.get().compute().isRetired() ? List.of("an operator has disabled its compute") : List.of();
    }

    @Override
    public String lane(Entry entry) {
        return laneOf(entry);
    }

    static String laneOf(Entry entry) {
        return "power " + entry.aim().host();
    }

    @Override
    public Verdict before(Entry entry, int index) throws Exception {
        return switch (entry.call(index).act()) {
            case POWER_OFF -> beforeCut(entry);
            case POWER_STATUS -> Verdict.GO;
            default -> beforeForcingDown(entry, index);
        };
    }

    /** Nova is read first, so that the signs of life are the freshest. */
    private Verdict beforeCut(Entry entry) throws CloudException {
        var doubts = doubts(around.hosts().service(entry.aim().host()));
        return reprieve(entry).<Verdict>map(Verdict.Wait::new).orElseGet(() -> new Verdict.Go(doubts, null));
    }

    /** Why the host may be alive. It asks nothing that could be slow. */
    private Optional<String> reprieve(Entry entry) {
        var finding = around.openFinding(entry);
        if (!around.situation().isWatching() || finding.isEmpty()) {
            return Optional.of(Gate.BLIND);
        }
        Duration listened = around.spies().listenedFor();
        if (listened.compareTo(RETURN) < 0
                && around.hasPassed(listened, finding.get().openedAt())) {
            return Optional.of("waits, because the host may have come back while Tiercel was not listening");
        }
        return around.isHeard(entry.aim().host()) ? Optional.of("waits, because its spy reports") : Optional.empty();
    }

    private Verdict beforeForcingDown(Entry entry, int index) throws Exception {
        String host = entry.aim().host();
        var reading = power.recent(host);
        if (reading.power() != Power.OFF || around.isHeard(host)) {
            return fail(entry, reading.power() != Power.OFF ? reading.detail() : STILL_HEARD);
        }
        var service = around.service(host);
        if (isForcedByOperator(service)) {
            return Verdict.verified("its power is off, and an operator has forced its compute down");
        }
        if (service.compute().isRetired() && entry.call(index).act() != Act.FORCE_DOWN) {
            return new Verdict.Instead(Draft.cloudCall(Act.FORCE_DOWN, service.id()));
        }
        power.recent(host);
        return Verdict.GO;
    }

    @Override
    public Verdict call(Entry entry, int index) throws Exception {
        String host = entry.aim().host();
        return switch (entry.call(index).act()) {
            case POWER_OFF -> {
                // The journal may have been slow.
                if (reprieve(entry).isPresent()) {
                    yield Verdict.AGAIN;
                }
                var answer = power.cut(host);
                yield answer.power() == Power.OFF ? Verdict.DONE : fail(entry, answer.detail());
            }
            case POWER_STATUS -> confirm(entry);
            default -> power.isSurelyOff(host) ? around.update(entry, index) : Verdict.AGAIN;
        };
    }

    private Verdict confirm(Entry entry) throws Exception {
        String host = entry.aim().host();
        var reading = power.read(host);
        if (reading.power() != Power.OFF) {
            return fail(entry, reading.detail());
        }
        if (around.isHeard(host)) {
            return isCutOver(entry, LAST_BEAT) ? fail(entry, STILL_HEARD) : Verdict.AGAIN;
        }
        if (!around.isSilent(host)) {
            return Verdict.AGAIN;
        }
        events.publish(List.of(new Event.Fenced(reading.askedAt(), host, true, reading.detail())));
        return Verdict.DONE;
    }

    private Verdict fail(Entry entry, String detail) throws Exception {
        events.publish(List.of(new Event.Fenced(around.now(), entry.aim().host(), false, detail)));
        return new Verdict.Setback("the fence is not confirmed: " + detail);
    }

    /** Whether the agent that was told to cut the power has been gone for so long. */
    private boolean isCutOver(Entry entry, Duration since) {
        FenceDevice device = around.recovery().fences().get(entry.aim().host());
        return device == null
                || around.hasPassed(device.timeout().plus(since), entry.call(0).sentAt());
    }

    /** Each of these calls is harmless twice, once it has had its look again. */
    @Override
    public Verdict settle(Entry entry, int index) throws Exception {
        String host = entry.aim().host();
        return switch (entry.call(index).act()) {
            case POWER_OFF -> {
                if (power.read(host).power() == Power.OFF) {
                    yield Verdict.DONE;
                }
                yield around.openFinding(entry).isPresent() || isCutOver(entry, Duration.ZERO)
                        ? Verdict.AGAIN
                        : new Verdict.Wait("waits for the effect of a power-off of unknown outcome");
            }
            case POWER_STATUS -> Verdict.AGAIN;
            default -> {
                if (around.service(host).compute().forcedDown()) {
                    yield Verdict.DONE;
                }
                yield around.repeatOr(entry, index, "for Nova to show it forced down");
            }
        };
    }

    @Override
    public Verdict verify(Entry entry) throws CloudException {
        if (!Debts.forcesDown(entry)) {
            return Verdict.verified("its power is off");
        }
        return around.service(entry.aim().host()).compute().forcedDown()
                ? Verdict.verified("its power is off, and its compute is forced down")
                : Verdict.failed("its power is off, but its compute is no longer forced down");
    }
}
