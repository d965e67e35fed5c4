package org.tiercel.web;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.tiercel.core.repair.Steering.Refusal;
import org.tiercel.core.stack.StackPlan;
import org.tiercel.core.stack.StackView;
import org.tiercel.core.stack.Stacks;

/** One stack, which is as available as the service's reconciler. */
final class FakeStacks implements Stacks {
    private static final StackView SHOP = new StackView(
            "req-1",
            2,
            StackView.State.STARTING,
            "",
            false,
            FakeService.START,
            List.of(new StackView.Resource("db", "OS::Nova::Server", StackView.Resource.Stage.READY, "9f0c", null, "")),
            List.of(new StackView.Component(
                    "db.sql",
                    StackView.Component.Stage.WAITING,
                    "",
                    List.of(new StackView.Need("key", 1, List.of("ca.sign"), List.of())),
                    List.of("url"),
                    "")),
            Map.of("url", "here"));

    volatile Stacks.Source source;
    private final FakeService service;

    FakeStacks(FakeService service) {
        this.service = service;
    }

    @Override
    public StackPlan plan(String name, Stacks.Source given) {
        return new StackPlan(
                name,
                List.of(new StackPlan.Change(
                        "db", "OS::Nova::Server", StackPlan.Action.REPLACE, "image changes", true, null)),
                List.of());
    }

    @Override
    public StackView up(String name, Stacks.Source given, Set<String> consent) {
        source = given;
        return SHOP;
    }

    @Override
    public StackView down(String name) {
        return SHOP;
    }

    @Override
    public String compile(String name, Stacks.Source given) {
        return "{}";
    }

    @Override
    public StackView restore(String name, int revision) {
        return SHOP;
    }

    @Override
    public List<StackView> stacks() throws Refusal {
        service.control();
        return List.of(SHOP);
    }

    @Override
    public Optional<StackView> stack(String name) throws Refusal {
        return stacks().stream().filter(stack -> stack.id().equals(name)).findAny();
    }
}
