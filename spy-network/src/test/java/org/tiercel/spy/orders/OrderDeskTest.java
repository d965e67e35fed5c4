package org.tiercel.spy.orders;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.tiercel.bus.spy.HostKey;
import org.tiercel.core.BadInput;
import org.tiercel.core.spy.Happening.OrderRefused;
import org.tiercel.core.spy.Happening.OrderRefused.Why;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Outcome.Result;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;
import org.tiercel.spy.FakeWatcher;
import org.tiercel.spy.caps.Caps;
import org.tiercel.spy.link.Run;
import org.tiercel.spy.log.SpyFolder;

class OrderDeskTest {
    private static final HostKey KEY = new HostKey("compute-1", new byte[] {1});
    private static final HostKey OTHER_KEY = new HostKey("compute-1", new byte[] {2});
    private static final Order.Task RESTART = new Order.Restart("nova-compute", "p1");

    @TempDir
    Path path;

    private final FakeWatcher watcher = new FakeWatcher();
    private final AtomicLong uptime = new AtomicLong(1000);
    private final List<OrderRefused> refused = new ArrayList<>();
    private final List<Result> answers = new ArrayList<>();
    private final Deque<Runnable> waiting = new ArrayDeque<>();
    private final List<Order.Cap> held = new ArrayList<>();
    private Caps caps = order -> {
        held.add(order);
        return new Outcome(Result.DONE, "");
    };
    private SpyFolder folder;
    private OrderDesk desk;

    @BeforeEach
    void start() throws BadInput {
        folder = SpyFolder.open(path);
        desk = new OrderDesk(
                new Run("compute-1", "run-1", uptime::get),
                new Epochs(folder),
                Set.of("nova-compute"),
                watcher,
                caps,
                report -> answers.add(((Report.Answer) report.get()).outcome().result()),
                happening -> refused.add((OrderRefused) happening),
                new Crew(waiting::add, waiting::add, Runnable::run, Runnable::run));
    }

    @AfterEach
    void stop() {
        folder.close();
    }

    @Test
    void obeysAGenuineOrderUpToItsLastMillisecond() {
        give(order("run-1", 5, 1000, RESTART));

        assertThat(watcher.restarted).containsExactly("nova-compute p1");
        assertThat(answers).containsExactly(Result.DONE);
        assertThat(refused).isEmpty();
    }

    static Stream<Arguments> refusals() {
        return Stream.of(
                Arguments.of(Why.REPLAYED, order("run-0", 5, 2000, RESTART)),
                Arguments.of(Why.EXPIRED, order("run-1", 5, 999, RESTART)),
                Arguments.of(Why.DEPOSED, order("run-1", 4, 2000, RESTART)),
                Arguments.of(Why.NOT_ALLOWED, order("run-1", 5, 2000, new Order.Restart("mariadb", "p1"))),
                Arguments.of(Why.NOT_ALLOWED, order("run-1", 5, 2000, new Order.EndGuest("server-1"))),
                Arguments.of(Why.DEPOSED, order("run-1", 4, 2000, new Order.EndGuest("server-1"))));
    }

    @Test
    void endsAGuestWhereItsSettingsAllowThat() {
        watcher.mayEndGuests = true;

        give(order("run-1", 5, 2000, new Order.EndGuest("server-1")));

        assertThat(watcher.ended).containsExactly("server-1");
        assertThat(answers).containsExactly(Result.DONE);
    }

    @Test
    void takesCapsFromThePresentLeaderAlone() {
        var current = new Order.Cap(Map.of("server-1", 556), 60_000);

        give(order("run-1", 5, 2000, current));
        give(order("run-1", 4, 2000, new Order.Cap(Map.of(), 60_000)));

        assertThat(held).containsExactly(current);
        assertThat(refused).isEmpty();
    }

    @Test
    void refusesCapsWhereItsSettingsAllowNone() throws BadInput {
        folder.close();
        caps = null;
        start();

        give(order("run-1", 5, 2000, new Order.Cap(Map.of("server-1", 556), 60_000)));

        assertThat(answers).containsExactly(Result.REFUSED);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("refusals")
    void refusesReportsAndAnswers(Why why, Order order) {
        give(order("run-1", 5, 2000, new Order.Greet()));

        give(order);

        assertThat(watcher.restarted).isEmpty();
        assertThat(watcher.ended).isEmpty();
        assertThat(refused).extracting(OrderRefused::why).containsExactly(why);
        assertThat(answers).containsExactly(Result.DONE, Result.REFUSED);
    }

    @Test
    void obeysForALayerThatItsSettingsAllowUnderItsWatchsName() {
        watcher.layers = List.of(
                new Watched("renamed", "p1", Watched.Condition.CRASHED, "", true),
                new Watched("mariadb", "p1", Watched.Condition.CRASHED, "", false));

        give(order("run-1", 5, 2000, new Order.Restart("renamed", "p1")));
        give(order("run-1", 5, 2000, new Order.Restart("mariadb", "p1")));

        assertThat(watcher.restarted).containsExactly("renamed p1");
        assertThat(refused).extracting(OrderRefused::why).containsExactly(Why.NOT_ALLOWED);
    }

    @Test
    void aForgeryGetsNoAnswerAndDeposesNobody() {
        desk.receive(KEY, OTHER_KEY.seal(order("run-1", 99, 2000, RESTART)));
        assertThat(refused).extracting(OrderRefused::why).containsExactly(Why.FORGED);
        assertThat(answers).isEmpty();

        give(order("run-1", 5, 2000, RESTART));
        assertThat(watcher.restarted).hasSize(1);
    }

    @Test
    void aReplayIsNotObeyedAndDoesNotAnswerForTheOriginal() {
        Order order = order("run-1", 5, 2000, RESTART);
        desk.receive(KEY, KEY.seal(order));
        give(order);
        give(order);

        assertThat(watcher.restarted).hasSize(1);
        assertThat(refused).extracting(OrderRefused::why).containsExactly(Why.REPLAYED);
        assertThat(answers).containsExactly(Result.DONE, Result.REFUSED);
    }

    @Test
    void looksAgainJustBeforeActing() {
        desk.receive(KEY, KEY.seal(order("run-1", 5, 2000, RESTART)));
        desk.receive(KEY, KEY.seal(order("run-1", 5, 9000, RESTART)));
        uptime.set(2001);
        give(order("run-1", 6, 9000, new Order.Greet()));

        assertThat(watcher.restarted).isEmpty();
        assertThat(refused).extracting(OrderRefused::why).containsExactly(Why.EXPIRED, Why.DEPOSED);
    }

    @Test
    void aStaleGreetingOrProbeRaisesNoAlarm() {
        var probe = new Order.Reach("compute-2", List.of());
        give(order("run-1", 5, 2000, probe));
        for (Order.Task task : List.of(new Order.Greet(), probe)) {
            give(order("run-0", 5, 2000, task));
            give(order("run-1", 5, 999, task));
            give(order("run-1", 4, 2000, task));
        }

        assertThat(answers).containsExactly(Result.FAILED);
        assertThat(refused).isEmpty();
    }

    @Test
    void theEpochOutlivesTheSpyAndBelongsToTheKey() throws BadInput {
        give(order("run-1", 5, 2000, new Order.Greet()));
        stop();
        start();

        give(order("run-1", 4, 2000, RESTART));
        assertThat(refused).extracting(OrderRefused::why).containsExactly(Why.DEPOSED);

        desk.receive(OTHER_KEY, OTHER_KEY.seal(order("run-1", 1, 2000, RESTART)));
        waiting.remove().run();
        assertThat(watcher.restarted).hasSize(1);
    }

    @Test
    void restartsNothingUntilTheEpochIsOnDisk() throws IOException {
        Path obstacle = Files.createDirectory(path.resolve("epoch"));
        give(order("run-1", 5, 2000, RESTART));
        Files.delete(obstacle);
        give(order("run-1", 5, 2000, RESTART));

        assertThat(answers).containsExactly(Result.REFUSED, Result.DONE);
        assertThat(watcher.restarted).hasSize(1);
    }

    @Test
    void aFloodIsReportedAsACount() {
        for (int i = 0; i < 500; i++) {
            desk.receive(KEY, new byte[i]);
            desk.tick();
        }
        uptime.addAndGet(Refusals.QUIET_MS);
        desk.tick();

        assertThat(refused).extracting(OrderRefused::count).containsExactly(1, 499);
    }

    @Test
    void forgetsNoIdThatCouldStillBeReplayed() {
        Order restart = order("run-1", 5, 9000, RESTART);
        give(restart);
        for (int i = 0; i < OrderDesk.REMEMBERED; i++) {
            give(order("run-1", 5, 2000, new Order.Greet()));
        }
        assertThat(answers).endsWith(Result.DONE, Result.REFUSED);

        uptime.set(2001);
        give(order("run-1", 5, 9000, new Order.Greet()));
        give(restart);

        assertThat(answers).endsWith(Result.DONE, Result.REFUSED);
        assertThat(watcher.restarted).hasSize(1);
    }

    private static Order order(String run, long epoch, long expires, Order.Task task) {
        return new Order(UUID.randomUUID().toString(), "compute-1", run, epoch, expires, task);
    }

    private void give(Order order) {
        desk.receive(KEY, KEY.seal(order));
        while (!waiting.isEmpty()) {
            waiting.remove().run();
        }
    }
}
