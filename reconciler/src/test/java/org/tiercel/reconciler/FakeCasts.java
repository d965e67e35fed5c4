package org.tiercel.reconciler;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.tiercel.core.Finding;
import org.tiercel.core.ServiceId;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.repair.Casts;
import org.tiercel.reconciler.FakeNova.Vm;

/** Casts that a test has kept, and a bus on which the compute runs a copy at once. */
final class FakeCasts implements Casts {
    private final Map<Kept, List<Vm>> kept = new HashMap<>();
    String objection;
    boolean losesCopies;
    Runnable beforePublishing = () -> {};

    /** It stays kept after it was published, so that only the journal prevents a second copy. */
    void keep(Finding finding, Vm... vms) {
        var ids = Stream.of(vms).map(vm -> vm.id).toList();
        kept.put(
                new Kept(
                        finding.requestId(),
                        finding.details().getOrDefault("cast", "method"),
                        ServiceId.parse(finding.owner()),
                        ids,
                        vms[0].task),
                List.of(vms));
    }

    void forget() {
        kept.clear();
    }

    @Override
    public Optional<Kept> latest(String serverId) {
        return kept.keySet().stream()
                .filter(cast -> cast.servers().contains(serverId))
                .findFirst();
    }

    @Override
    public Optional<String> objection(Kept cast) {
        return Optional.ofNullable(objection);
    }

    @Override
    public void publish(Kept cast) {
        beforePublishing.run();
        for (Vm vm : kept.get(cast)) {
            vm.calls.add(Act.REDELIVER);
            if (!losesCopies) {
                if (vm.action == null) {
                    vm.action = new ServerAction("create", cast.requestId(), FakeNova.OWNER, vm.createdAt, List.of());
                }
                vm.finish();
                var done = new ServerAction.Step("compute_" + vm.action.name(), FakeNova.HOST, true);
                vm.action = new ServerAction(
                        vm.action.name(), cast.requestId(), FakeNova.OWNER, vm.createdAt, List.of(done));
            }
        }
    }
}
