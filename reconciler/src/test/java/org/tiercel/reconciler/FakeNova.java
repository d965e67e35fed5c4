package org.tiercel.reconciler;

import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Cloud;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.CloudException.Outcome;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;

/** Nova and Placement with one compute, and with the traps that a repair can fall into. Casts wait for {@link #work}. */
final class FakeNova implements Cloud {
    static final String HOST = "compute-1";
    static final String OWNER = "tenant";

    enum Fault {
        NOT_SENT,
        REFUSED,
        UNKNOWN_WITHOUT_EFFECT,
        UNKNOWN_WITH_EFFECT,
        /** Has its effect at {@link #landLateCalls}. */
        UNKNOWN_WITH_LATE_EFFECT
    }

    final class Vm {
        final String id;
        final Instant createdAt = clock.instant();
        /** Every call that left Tiercel, whatever became of it. */
        final List<Act> calls = new CopyOnWriteArrayList<>();

        String state = "active";
        String task;
        String host = HOST;
        Server.Power power = Server.Power.RUNNING;
        ServerAction action;
        boolean guestRuns = true;
        boolean allocated = true;
        boolean locked;
        boolean tpm;
        boolean gone;
        boolean buildRequest;
        int boots;
        /** Things that no repair may ever bring about. */
        final List<String> harm = new ArrayList<>();

        Vm(String id) {
            this.id = id;
        }

        Vm off(String newState) {
            state = newState;
            power = Server.Power.SHUTDOWN;
            guestRuns = false;
            return this;
        }

        /** The API's half of a request. */
        Vm asked(String name, String newTask, String project) {
            task = newTask;
            action = new ServerAction(name, "req-" + ++requests, project, clock.instant(), List.of());
            return this;
        }

        Vm begun() {
            var step = new ServerAction.Step("compute_" + action.name(), HOST, false);
            action = new ServerAction(
                    action.name(), action.requestId(), action.projectId(), action.startedAt(), List.of(step));
            return this;
        }

        /** The compute's half. */
        void finish() {
            begun();
            switch (action.name()) {
                case "stop" -> off(task == null ? state : "stopped");
                case "delete" -> {
                    off("deleted");
                    gone = true;
                    allocated = false;
                }
                default -> {
                    state = "active";
                    host = HOST;
                    power = Server.Power.RUNNING;
                    guestRuns = true;
                    boots++;
                }
            }
            task = null;
        }
    }

    private final InstantSource clock;
    private final Map<String, Vm> vms = new HashMap<>();
    private final List<Vm> casts = new ArrayList<>();
    private final Map<Act, Deque<Fault>> faults = new EnumMap<>(Act.class);
    private final List<Callable<?>> late = new ArrayList<>();
    private int requests;

    boolean computeUp = true;
    boolean readable = true;
    boolean losesCasts;
    boolean keepsAllocations;
    Runnable afterListing = () -> {};
    Runnable beforeCall = () -> {};
    Consumer<Act> afterCall = act -> {};

    FakeNova(InstantSource clock) {
        this.clock = clock;
    }

    @Override
    public synchronized boolean hasBuildRequest(String serverId) {
        boolean stands = vms.get(serverId).buildRequest;
        afterListing.run();
        return stands;
    }

    synchronized Vm boot() {
        var vm = new Vm("server-" + vms.size());
        vms.put(vm.id, vm);
        return vm;
    }

    void fail(Act act, Fault fault, int times) {
        faults.put(act, new ArrayDeque<>(Collections.nCopies(times, fault)));
    }

    void landLateCalls() throws Exception {
        for (var call : late) {
            call.call();
        }
        late.clear();
    }

    synchronized void work() {
        if (computeUp) {
            casts.forEach(Vm::finish);
            casts.clear();
        }
    }

    @Override
    public synchronized Optional<Snapshot> inspect(String id) throws CloudException {
        read();
        Vm vm = vms.get(id);
        String status = vm.state.toUpperCase(Locale.ROOT);
        var server = new Server(
                id, id, OWNER, status, vm.state, vm.task, vm.power, vm.host, vm.locked, vm.createdAt, vm.tpm);
        return vm.gone ? Optional.empty() : Optional.of(new Snapshot(server, vm.action));
    }

    @Override
    public int listServers(Consumer<Server> each) {
        throw new AssertionError("a listing proves nothing, so no repair may rest on one");
    }

    @Override
    public List<ComputeService> computes() throws CloudException {
        read();
        return List.of(new ComputeService(HOST, computeUp, false, false));
    }

    @Override
    public Optional<ComputeService> compute(String host) throws CloudException {
        return computes().stream()
                .filter(compute -> compute.host().equals(host))
                .findFirst();
    }

    @Override
    public synchronized boolean hasAllocation(String id) throws CloudException {
        read();
        return vms.get(id).allocated;
    }

    private void read() throws CloudException {
        if (!readable) {
            throw new CloudException(Outcome.NOT_SENT, "Nova cannot be reached");
        }
    }

    @Override
    public synchronized Optional<String> send(Act act, String id) throws CloudException {
        beforeCall.run();
        Vm vm = vms.get(id);
        Fault fault = faults.getOrDefault(act, new ArrayDeque<>()).poll();
        if (fault == Fault.NOT_SENT) {
            throw new CloudException(Outcome.NOT_SENT, "no connection");
        }
        vm.calls.add(act);
        refuseUnless(fault != Fault.REFUSED);
        if (fault == null) {
            String requestId = apply(act, vm);
            afterCall.accept(act);
            return Optional.of(requestId);
        }
        if (fault == Fault.UNKNOWN_WITH_EFFECT) {
            apply(act, vm);
        } else if (fault == Fault.UNKNOWN_WITH_LATE_EFFECT) {
            late.add(() -> apply(act, vm));
        }
        throw new CloudException(Outcome.UNKNOWN, "no answer");
    }

    /** Locks do not bind an administrator. */
    private String apply(Act act, Vm vm) throws CloudException {
        refuseUnless(!vm.gone || act == Act.FREE_ALLOCATION);
        switch (act) {
            case RESET_TO_ACTIVE, RESET_TO_ERROR -> {
                if (vm.action == null) {
                    throw new CloudException(Outcome.UNKNOWN, "Nova answered 500");
                }
                vm.state = act == Act.RESET_TO_ACTIVE ? "active" : "error";
                vm.task = null;
                if (act == Act.RESET_TO_ACTIVE && !vm.guestRuns) {
                    vm.harm.add("ACTIVE with no guest");
                }
            }
            case STOP -> {
                refuseUnless(vm.task == null && Set.of("active", "error").contains(vm.state));
                return cast(vm, "stop", "powering-off");
            }
            case SOFT_REBOOT -> {
                refuseUnless(vm.task == null && vm.state.equals("active"));
                return cast(vm, "reboot", "rebooting");
            }
            case HARD_REBOOT -> {
                refuseUnless(vm.host != null && (vm.task == null || vm.task.startsWith("rebooting")));
                return cast(vm, "reboot", "rebooting_hard");
            }
            case DELETE -> {
                if (vm.host == null || !computeUp) {
                    vm.gone = true;
                    vm.allocated = false;
                    if (vm.guestRuns) {
                        vm.harm.add("deleted while its guest runs on");
                    }
                } else if (!"deleting".equals(vm.task)) {
                    return cast(vm, "delete", "deleting");
                }
            }
            case FREE_ALLOCATION -> {
                vm.allocated = keepsAllocations;
                if (vm.host != null) {
                    vm.harm.add("on a host with no allocation");
                }
            }
            default -> throw new AssertionError(act + " repairs no request");
        }
        return "req-" + ++requests;
    }

    private String cast(Vm vm, String action, String task) {
        vm.asked(action, task, "admin");
        if (!losesCasts) {
            casts.add(vm);
        }
        return vm.action.requestId();
    }

    private static void refuseUnless(boolean allowed) throws CloudException {
        if (!allowed) {
            throw new CloudException(Outcome.REFUSED, "Nova answered 409");
        }
    }
}
