package org.tiercel.reconciler;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Cloud;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Hosts;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Resident;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.ServiceRecord;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.reconciler.FakeNova.Fault;
import org.tiercel.reconciler.FenceAgent.Answer;
import org.tiercel.reconciler.FenceAgent.Power;

/** One compute host as Nova and its power controller show it. It notes whatever no repair may ever bring about. */
final class FakeHost implements Cloud, Hosts, PowerSwitch {
    static final String NAME = "compute-1";
    static final String ELSEWHERE = "compute-2";

    enum Agent {
        WORKS,
        FAILS,
        HANGS,
        /** Says that it has cut the power, and has not. */
        LIES,
        /** Cuts the power, and then cannot tell. */
        NO_STATUS
    }

    static final class Vm {
        final String id;
        final Map<String, String> hints = new HashMap<>();
        String host = NAME;
        String state = "active";
        String task;
        String action = "create";
        boolean localDisk;
        boolean locked;
        boolean tpm;
        boolean launched = true;
        int evacuations;

        Vm(String id) {
            this.id = id;
        }
    }

    /** Every call that changes something, as it left Tiercel. */
    final List<Act> calls = new ArrayList<>();

    final List<String> evacuated = new ArrayList<>();
    final List<String> harm = new ArrayList<>();
    final Map<String, Vm> vms = new LinkedHashMap<>();
    final List<Migration> migrations = new ArrayList<>();
    final Map<Act, Fault> faults = new EnumMap<>(Act.class);
    final List<Runnable> late = new ArrayList<>();

    Agent agent = Agent.WORKS;
    boolean powered = true;
    boolean hasCompute = true;
    boolean up = true;
    boolean forcedDown;
    boolean shunned;
    String disabledFor;
    boolean readable = true;
    boolean listsNothing;
    boolean full;
    int statusCalls;
    Runnable atRead = () -> {};

    private final InstantSource clock;
    private final Consumer<Duration> pass;
    private Instant seenOffAt;

    FakeHost(InstantSource clock, Consumer<Duration> pass) {
        this.clock = clock;
        this.pass = pass;
    }

    Vm boot(String id) {
        return vms.computeIfAbsent(id, Vm::new);
    }

    void migrate(Vm vm, String type, String status, String destination) {
        migrations.add(0, new Migration("m-" + migrations.size(), vm.id, type, status, NAME, destination, null));
    }

    /** The other computes finish the evacuations. */
    void work() {
        migrations.replaceAll(migration -> {
            if (!migration.status().equals("accepted")) {
                return migration;
            }
            Vm vm = vms.get(migration.serverId());
            vm.task = null;
            vm.host = full ? NAME : ELSEWHERE;
            vm.state = full ? "error" : vm.state.equals("stopped") ? "stopped" : "active";
            return with(migration, full ? "error" : "done", full ? null : ELSEWHERE);
        });
    }

    /** What nova-compute does as it starts. */
    void cleanUp() {
        migrations.replaceAll(each -> each.status().equals("done") ? with(each, "completed", ELSEWHERE) : each);
        shunned = disabledFor != null;
    }

    private static Migration with(Migration old, String status, String destination) {
        return new Migration(old.id(), old.serverId(), old.type(), status, old.source(), destination, null);
    }

    @Override
    public Answer off() {
        calls.add(Act.POWER_OFF);
        powered &= agent != Agent.WORKS && agent != Agent.NO_STATUS;
        return broken().orElse(new Answer(Power.OFF, "done"));
    }

    @Override
    public Answer status() {
        statusCalls++;
        Answer answer = broken().orElse(
                        agent == Agent.NO_STATUS
                                ? new Answer(Power.UNKNOWN, "no status")
                                : new Answer(powered ? Power.ON : Power.OFF, powered ? "it is on" : "it is off"));
        seenOffAt = answer.power() == Power.OFF ? clock.instant() : null;
        return answer;
    }

    private Optional<Answer> broken() {
        if (agent == Agent.HANGS) {
            pass.accept(Site.AGENT_TIMEOUT);
        }
        return Optional.of(new Answer(Power.UNKNOWN, "it " + Words.of(agent)))
                .filter(answer -> agent == Agent.FAILS || agent == Agent.HANGS);
    }

    @Override
    public Optional<String> send(Act act, String id) throws CloudException {
        Fault fault = faults.remove(act);
        if (fault == Fault.NOT_SENT) {
            throw new CloudException(CloudException.Outcome.NOT_SENT, "no connection");
        }
        calls.add(act);
        boolean confirmed = seenOffAt != null && !seenOffAt.plusSeconds(5).isBefore(clock.instant());
        if (!confirmed
                && Set.of(Act.EVACUATE, Act.FORCE_DOWN, Act.FORCE_DOWN_AND_DISABLE)
                        .contains(act)) {
            harm.add(act + " without a fresh word that the power is off");
        }
        if (fault == Fault.REFUSED
                || (act == Act.CLEAR_FORCED_DOWN
                        && migrations.stream().anyMatch(each -> each.status().equals("done")))) {
            throw new CloudException(CloudException.Outcome.REFUSED, "Nova answered 400");
        }
        if (fault == Fault.UNKNOWN_WITH_LATE_EFFECT) {
            late.add(() -> apply(act, id));
        } else if (fault != Fault.UNKNOWN_WITHOUT_EFFECT) {
            apply(act, id);
        }
        if (fault != null) {
            throw new CloudException(CloudException.Outcome.UNKNOWN, "no answer");
        }
        return Optional.of("req-" + calls.size());
    }

    private void apply(Act act, String id) {
        if (act != Act.EVACUATE && act.body().contains("status")) {
            if (disabledFor != null && !disabledFor.startsWith(ComputeService.TIERCELS_REASON)) {
                harm.add(act + " over an operator's word");
            }
            disabledFor = act == Act.ENABLE_COMPUTE ? null : act.body().replaceAll(".*\"(tiercel: [^\"]*).*", "$1");
        }
        switch (act) {
            case FORCE_DOWN, FORCE_DOWN_AND_DISABLE -> forcedDown = true;
            case CLEAR_FORCED_DOWN -> forcedDown = false;
            case ENABLE_COMPUTE -> shunned &= !up || forcedDown;
            case DISABLE_COMPUTE -> shunned = true;
            case EVACUATE -> evacuate(vms.get(id));
            default -> throw new AssertionError(act + " repairs no host");
        }
    }

    private void evacuate(Vm vm) {
        if (!forcedDown || !vm.host.equals(NAME) || "rebuilding".equals(vm.task)) {
            harm.add(vm.id + " would run twice");
        }
        evacuated.add(vm.id);
        vm.evacuations++;
        vm.task = "rebuilding";
        vm.action = "evacuate";
        migrate(vm, "evacuation", "accepted", null);
    }

    private void read() throws CloudException {
        atRead.run();
        if (!readable) {
            throw new CloudException(CloudException.Outcome.NOT_SENT, "Nova cannot be reached");
        }
    }

    @Override
    public Optional<ServiceRecord> service(String host) throws CloudException {
        read();
        String reason = requireNonNullElse(disabledFor, "");
        var compute = new ComputeService(
                NAME,
                up && !forcedDown,
                disabledFor != null,
                forcedDown,
                reason.startsWith(ComputeService.TIERCELS_REASON));
        return Optional.of(new ServiceRecord("service-1", compute, reason))
                .filter(found -> hasCompute && host.equals(NAME));
    }

    @Override
    public List<ComputeService> computes() throws CloudException {
        return compute(NAME).stream().toList();
    }

    @Override
    public Optional<ComputeService> compute(String host) throws CloudException {
        return service(host).map(ServiceRecord::compute);
    }

    @Override
    public List<Resident> residents(String host) throws CloudException {
        read();
        return vms.values().stream()
                .filter(vm -> !listsNothing && host.equals(vm.host))
                .map(FakeHost::show)
                .toList();
    }

    @Override
    public Optional<Resident> resident(String id) throws CloudException {
        read();
        return Optional.ofNullable(vms.get(id)).map(FakeHost::show);
    }

    private static Resident show(Vm vm) {
        var power = vm.state.equals("stopped") ? Server.Power.SHUTDOWN : Server.Power.RUNNING;
        String status = vm.state.toUpperCase(Locale.ROOT);
        var server = new Server(
                vm.id, vm.id, "p", status, vm.state, vm.task, power, vm.host, vm.locked, Instant.EPOCH, vm.tpm);
        return new Resident(server, vm.launched, vm.localDisk, Map.copyOf(vm.hints));
    }

    @Override
    public Optional<Snapshot> inspect(String id) throws CloudException {
        return resident(id)
                .map(found -> new Snapshot(
                        found.server(),
                        new ServerAction(vms.get(id).action, "req-last", "p", Instant.EPOCH, List.of())));
    }

    @Override
    public List<Migration> migrationsOfHost(String host) throws CloudException {
        read();
        return List.copyOf(migrations);
    }

    @Override
    public List<Migration> migrationsOfServer(String id) throws CloudException {
        return migrationsOfHost(NAME).stream()
                .filter(each -> each.serverId().equals(id))
                .toList();
    }

    @Override
    public boolean isShunned(String host) throws CloudException {
        read();
        return shunned;
    }

    @Override
    public int listServers(Consumer<Server> each) {
        throw new AssertionError("no repair lists the whole cloud");
    }

    @Override
    public boolean hasAllocation(String id) {
        throw new AssertionError("no repair of a host reads allocations");
    }
}
