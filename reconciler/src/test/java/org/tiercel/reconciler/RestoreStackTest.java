package org.tiercel.reconciler;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.repair.RepairKind.RESTORE_STACK;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Finding;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.RepairRecord.State;
import org.tiercel.core.repair.Steering.Refusal;
import org.tiercel.core.stack.StackView;
import org.tiercel.core.stack.Stacks;

class RestoreStackTest {
    private final Site site = new Site();
    private int revision = 3;
    private String objection;

    @BeforeEach
    void haveAStack() {
        site.stacks = (Stacks) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Stacks.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("restore")) {
                        if (objection != null || !arguments[1].equals(revision)) {
                            throw new Refusal(Refusal.Why.WRONG_STATE, requireNonNullElse(objection, "revised since"));
                        }
                        revision++;
                        return null;
                    }
                    return Optional.of(new StackView(
                            "shop",
                            revision,
                            revision > 3 ? StackView.State.READY : StackView.State.DRIFTED,
                            "",
                            false,
                            site.now,
                            List.of(),
                            List.of(),
                            Map.of()));
                });
    }

    private void drift(String missing) throws Exception {
        Finding finding = site.find(Subject.Type.STACK, "shop", Finding.Reason.STACK_DRIFTED);
        site.open.set(0, finding.mendedBy(List.of(), Map.of("revision", "3", "missing", missing)));
        site.run(10);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void waitsForApprovalEvenOnAutoAndRestoresOnceThroughACrash(boolean afterTheCall) throws Exception {
        drift("web");
        site.expect(RESTORE_STACK, State.PROPOSED, "on purpose");
        assertThat(revision).isEqualTo(3);

        site.crashAt(Act.RESTORE_STACK, afterTheCall);
        site.approve(RESTORE_STACK);
        site.run(90);

        site.expect(RESTORE_STACK, State.VERIFIED, "ready");
        assertThat(revision).isEqualTo(4);
    }

    @Test
    void isSkippedWhereTheStackObjects() throws Exception {
        drift("port");
        objection = "the data of db would be lost";
        site.approve(RESTORE_STACK);
        site.run(5);

        site.expect(RESTORE_STACK, State.SKIPPED, "data of db");
    }

    @Test
    void isNotProposedWhereNothingIsGone() throws Exception {
        drift("");

        assertThat(site.repairs(RESTORE_STACK)).isEmpty();
    }
}
