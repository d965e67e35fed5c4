package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.tiercel.reconciler.FakeStock.PROJECT;
import static org.tiercel.reconciler.FakeStock.SERVER;
import static org.tiercel.reconciler.FakeStock.VOLUME;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.repair.Casts;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.RepairRecord.State;
import org.tiercel.rules.VolumeTable;

class VolumeRedelivererTest {
    private static final ServerAction.Step OPEN = new ServerAction.Step("handler", Site.HOST, false);
    private static final ServerAction.Step ENDED = new ServerAction.Step("handler", Site.HOST, true);

    private final Site site = new Site();
    private final FakeStock stock = site.stock;
    private Casts.Kept kept;
    private String objection;
    private boolean keystoneIsDown;
    private int copies;
    private Runnable compute = () -> {};

    /** The cast stays kept after it was published, so that only the journal prevents a second copy. */
    private final class Shelf implements Casts {
        @Override
        public Optional<Kept> latest(String serverId) {
            return Optional.ofNullable(kept);
        }

        @Override
        public Optional<String> objection(Kept cast) throws CloudException {
            if (keystoneIsDown) {
                throw new CloudException(CloudException.Outcome.NOT_SENT, "Keystone cannot be reached");
            }
            return Optional.ofNullable(objection);
        }

        @Override
        public void publish(Kept cast) {
            copies++;
            compute.run();
        }
    }

    private void server(String request, String host, boolean locked, ServerAction.Step... steps) {
        var action = new ServerAction("attach_volume", request, PROJECT, site.now, List.of(steps));
        stock.server = new Snapshot(
                new Server(
                        SERVER, "web", PROJECT, "ACTIVE", "active", null, Server.Power.RUNNING, host, locked, site.now),
                action);
        stock.actions.clear();
        stock.actions.add(action);
    }

    private void attachment(String id, String status) {
        stock.attachments.clear();
        stock.attachments.add(new Attachment(id, VOLUME, SERVER, status, null));
    }

    private void lose(Operation operation) {
        suffer(operation, Finding.Reason.NEVER_RECEIVED);
    }

    private void suffer(Operation operation, Finding.Reason reason) {
        boolean attach = operation == Operation.ATTACH_VOLUME;
        var owner = ServiceId.compute(Site.HOST);
        site.casts = new Shelf();
        kept = new Casts.Kept("req-0", VolumeTable.of(operation).cast(), owner, List.of(SERVER), null);
        server("req-0", Site.HOST, false);
        attachment("a1", attach ? "reserved" : "attached");
        stock.status = attach ? "reserved" : "detaching";
        stock.novaLists.add(VOLUME);
        var details = Map.of("asked_at", site.now.toString(), "server_id", SERVER, "attachment_id", "a1");
        site.open.add(
                site.lost(operation, new Subject(Subject.Type.VOLUME, VOLUME, "data"), reason, owner.id(), details));
        stock.afterCall = site.open::clear;
        compute = () -> {
            site.open.clear();
            server("req-0", Site.HOST, false, new ServerAction.Step("handler", Site.HOST, true));
            attachment("a1", "attached");
            stock.attachments.removeIf(any -> !attach);
        };
    }

    private String proposal() throws Exception {
        site.modes.replaceAll((kind, mode) -> RepairMode.PROPOSE);
        site.takeOver();
        site.run(3);
        site.expect(RepairKind.REDELIVER, State.PROPOSED, "needs approval");
        return site.last(RepairKind.REDELIVER).id();
    }

    @ParameterizedTest
    @EnumSource(names = {"ATTACH_VOLUME", "DETACH_VOLUME"})
    void finishesTheRequestWithOneCopyAndNoCall(Operation operation) throws Exception {
        lose(operation);
        site.run(30);

        site.expect(
                RepairKind.REDELIVER,
                State.VERIFIED,
                operation == Operation.ATTACH_VOLUME ? "is attached" : "is detached");
        assertThat(copies).isOne();
        assertThat(stock.sent).isEmpty();
    }

    @Test
    void needsNoOtherRepairToBeOn() throws Exception {
        site.modes.replaceAll((kind, mode) -> kind == RepairKind.REDELIVER ? mode : RepairMode.OFF);
        site.takeOver();
        lose(Operation.ATTACH_VOLUME);
        site.run(5);
        assertThat(copies).isOne();
    }

    @ParameterizedTest
    @EnumSource(names = {"OFF", "PROPOSE"})
    void doesNotHoldUpAnAutomaticDetach(RepairMode mode) throws Exception {
        site.modes.put(RepairKind.REDELIVER, mode);
        site.takeOver();
        lose(Operation.DETACH_VOLUME);
        site.run(10);

        assertThat(stock.acts()).containsExactly(Act.RESET_VOLUME, Act.DETACH_VOLUME);
        assertThat(copies).isZero();
    }

    @Test
    void givesWayWhenTheBusObjects() throws Exception {
        objection = "the queue has 2 consumers";
        lose(Operation.DETACH_VOLUME);
        site.run(10);

        assertThat(stock.acts()).containsExactly(Act.RESET_VOLUME, Act.DETACH_VOLUME);
        assertThat(copies).isZero();
    }

    @Test
    void givesWayWhenACheckGetsNoAnswer() throws Exception {
        keystoneIsDown = true;
        lose(Operation.DETACH_VOLUME);
        site.run(25);
        assertThat(stock.sent).isEmpty();
        site.run(20);

        assertThat(stock.acts()).containsExactly(Act.RESET_VOLUME, Act.DETACH_VOLUME);
        assertThat(copies).isZero();
    }

    @Test
    void waitsForACinderVolumeThatIsDown() throws Exception {
        stock.serviceUp = false;
        lose(Operation.DETACH_VOLUME);
        site.run(10);
        assertThat(copies).isZero();

        stock.serviceUp = true;
        site.run(20);
        assertThat(copies).isOne();
    }

    @Test
    void afterARejectionTheOrdinaryRepairIsOnlyProposed() throws Exception {
        lose(Operation.DETACH_VOLUME);
        site.desk.reject(proposal());
        site.modes.replaceAll((kind, mode) -> RepairMode.AUTO);
        site.takeOver();
        site.run(10);

        site.expect(RepairKind.RELEASE_ATTACHMENT, State.PROPOSED, "was rejected");
        assertThat(stock.sent).isEmpty();
    }

    @Test
    void anApprovalSendsIt() throws Exception {
        lose(Operation.ATTACH_VOLUME);
        site.desk.approve(proposal(), null);
        site.run(5);
        assertThat(copies).isOne();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "begun",
                "later request",
                "locked",
                "moved",
                "old",
                "restarted",
                "connected",
                "reserved anew",
                "unlisted"
            })
    void anApprovalSendsNothingOnceThingsHaveChanged(String change) throws Exception {
        lose(Operation.ATTACH_VOLUME);
        String id = proposal();
        switch (change) {
            case "begun" -> server("req-0", Site.HOST, false, new ServerAction.Step("handler", Site.HOST, false));
            case "later request" -> server("req-1", Site.HOST, false);
            case "locked" -> server("req-0", Site.HOST, true);
            case "moved" -> server("req-0", "elsewhere", false);
            case "old" -> site.pass(Duration.ofMinutes(16));
            case "restarted" -> kept = null;
            case "connected" -> attachment("a1", "attaching");
            case "reserved anew" -> attachment("a2", "reserved");
            default -> stock.novaLists.clear();
        }
        site.desk.approve(id, null);
        site.run(30);

        assertThat(site.journal.read(id).orElseThrow().repair().state()).isEqualTo(State.SKIPPED);
        assertThat(copies).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCrashOrALostCopyLeadsToNoSecondCopyAndNoOtherRepair(boolean published) throws Exception {
        lose(Operation.DETACH_VOLUME);
        compute = () -> {};
        site.crashAt(Act.REDELIVER, published);
        site.run(200);

        site.expect(RepairKind.REDELIVER, State.FAILED, "never sent again");
        String id = site.last(RepairKind.REDELIVER).id();
        assertThatThrownBy(() -> site.desk.approve(id, null)).hasMessageContaining("is failed");
        assertThat(copies).isEqualTo(published ? 1 : 0);
        assertThat(stock.sent).isEmpty();
    }

    @Test
    void aCopyThatFailsIsNotVerified() throws Exception {
        lose(Operation.ATTACH_VOLUME);
        compute = () -> server("req-0", Site.HOST, false, new ServerAction.Step("handler", Site.HOST, true, true));
        site.run(5);
        site.expect(RepairKind.REDELIVER, State.FAILED, "the request failed");
    }

    private void cutShort(Operation operation) {
        suffer(operation, Finding.Reason.OWNER_RESTARTED);
        server("req-0", Site.HOST, false, OPEN);
    }

    @Test
    void finishesAnAttachWhoseComputeDiedBeforeItConnected() throws Exception {
        cutShort(Operation.ATTACH_VOLUME);
        compute = () -> {
            server("req-0", Site.HOST, false, ENDED, OPEN);
            attachment("a1", "attached");
        };
        site.run(10);
        site.expect(RepairKind.REDELIVER, State.VERIFIED, "is attached");
        assertThat(copies).isOne();
    }

    @Test
    void theRunThatWasCutShortIsNoReceiptOfTheCopy() throws Exception {
        cutShort(Operation.ATTACH_VOLUME);
        compute = () -> {};
        site.run(70);
        site.expect(RepairKind.REDELIVER, State.FAILED, "never sent again");
    }

    @ParameterizedTest
    @ValueSource(strings = {"connected", "running again", "ended", "a detach"})
    void runsNothingElseAgain(String state) throws Exception {
        cutShort(state.equals("a detach") ? Operation.DETACH_VOLUME : Operation.ATTACH_VOLUME);
        switch (state) {
            case "connected" -> attachment("a1", "attaching");
            case "running again" -> server("req-0", Site.HOST, false, OPEN, OPEN);
            case "ended" -> server("req-0", Site.HOST, false, ENDED);
            default -> {}
        }
        site.run(30);
        assertThat(copies).isZero();
    }
}
