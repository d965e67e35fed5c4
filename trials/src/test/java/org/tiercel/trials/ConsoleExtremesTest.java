package org.tiercel.trials;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Layer;
import org.tiercel.core.Member;
import org.tiercel.core.Overview;
import org.tiercel.core.Trail;
import org.tiercel.core.repair.Control;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.Silencing;
import org.tiercel.core.repair.Steering;
import org.tiercel.core.spot.Spot;
import org.tiercel.core.stack.StackView;
import org.tiercel.core.stack.StackView.Component.Stage;
import org.tiercel.core.stack.Stacks;
import org.tiercel.web.Access;
import org.tiercel.web.ApiServer;
import org.tiercel.web.Backend;
import org.tiercel.web.Metrics;

/** The real server and console, over a cloud with nothing in it and over one with 10,000 hosts. */
class ConsoleExtremesTest {
    private final List<Layer> layers = new CopyOnWriteArrayList<>();
    private final List<StackView> stacks = new CopyOnWriteArrayList<>();
    private final List<Member> members = new CopyOnWriteArrayList<>();
    private final List<String> waitingFor = new CopyOnWriteArrayList<>();

    /** Every list but the layers is empty. */
    private <T> T blank(Class<T> type) {
        return type.cast(java.lang.reflect.Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> switch (method.getName()) {
                    case "layers" -> layers;
                    case "stacks" -> stacks;
                    case "stack" -> stacks.stream().findFirst();
                    case "revisions" -> new Overview.Revisions(0, layers.size(), 0);
                    case "control" -> new Control(false, null);
                    case "status" ->
                        new Overview.Status(
                                "1",
                                "prod",
                                Instant.EPOCH,
                                waitingFor.isEmpty(),
                                List.copyOf(waitingFor),
                                true,
                                Map.of(RepairKind.FINISH_STOP, RepairMode.PROPOSE),
                                "node-1",
                                List.copyOf(members));
                    default -> List.of();
                }));
    }

    private ApiServer serve() throws IOException {
        return ApiServer.start(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                Access.OPEN,
                new Backend(
                        blank(Overview.class),
                        blank(Steering.class),
                        blank(Silencing.class),
                        blank(Trail.class),
                        Optional::empty,
                        null,
                        () -> Optional.of(blank(Stacks.class)),
                        () -> Optional.of(blank(Spot.class))),
                new Metrics());
    }

    @Test
    void everyViewSaysWhyItIsEmptyAndBlindnessIsNotCalledHealth() throws Exception {
        try (var server = serve();
                var tab = new Tab("http://127.0.0.1:" + server.port())) {
            Map.ofEntries(
                            Map.entry("hosts", "No host is known"),
                            Map.entry("spot", "Spot servers are off"),
                            Map.entry("hosts/x", "knows no layer"),
                            Map.entry("requests", "No requests yet"),
                            Map.entry("repairs", "Nothing has needed"),
                            Map.entry("history", "Nothing has been found"),
                            Map.entry("trail", "Nobody has steered"),
                            Map.entry("search?q=x", "Nothing matches"),
                            Map.entry("findings/f-0", "There is no finding"),
                            Map.entry("requests/%", "There is no request"),
                            Map.entry("constructor", "no such page"))
                    .forEach((view, words) -> {
                        tab.open(view);
                        tab.see(".empty", words);
                    });
            tab.open("");
            tab.see("h1", "Nothing is wrong");
            tab.inspect("calm");

            waitingFor.add("RabbitMQ at mq-1: the connection was refused");
            tab.see("h1", "Tiercel cannot tell");
            tab.see("#notices", "mq-1");
            tab.inspect("blind");

            var roles = List.of(Member.Role.values());
            members.add(new Member("node-1", "ops-1", roles, "1", Instant.EPOCH, 1798000000000L, false, waitingFor));
            members.add(new Member("node-2", "<img src=x>", roles, "1", Instant.EPOCH, 0, true, List.of()));
            tab.see("aside", "epoch 1798000000000");
            tab.see("aside", "<img src=x>");
            tab.inspect("cluster");
        }
    }

    @Test
    @Tag("long")
    void findsTheFewInTroubleAmongTenThousandHosts() throws Exception {
        var all = new ArrayList<Layer>();
        for (int number = 1; number <= 10_000; number++) {
            for (String name : List.of("host", "spy", "libvirt", "nova-compute")) {
                var state = name.equals("nova-compute") && number % 3001 == 0
                        ? Layer.State.DOWN
                        : name.equals("spy") && number == 1234 ? Layer.State.SUSPECT : Layer.State.UP;
                all.add(new Layer(
                        Layer.id(name, "compute-" + number), name, "compute-" + number, state, "", Instant.EPOCH));
            }
        }
        layers.addAll(all);
        try (var server = serve();
                var tab = new Tab("http://127.0.0.1:" + server.port())) {
            tab.open("hosts");
            tab.see("h1", "10,000 hosts");
            assertThat(tab.page.locator("td[data-label=Host]").allInnerTexts())
                    .map(String::strip)
                    .containsExactly("compute-3001", "compute-6002", "compute-9003", "compute-1234");
            assertThat(tab.page.locator(".squares a").count()).isEqualTo(10_000);
            assertThat((Integer) tab.page.evaluate("document.body.scrollHeight"))
                    .as("its height")
                    .isLessThan(860 * 3);
            tab.inspect("many-hosts");

            tab.see(".layers a", "spy").click();
            tab.see("h1", "with spy");
            assertThat(tab.page.locator(".squares .bad").count()).isZero();
            tab.page.getByLabel("Filter hosts").pressSequentially("-123");
            tab.see("h1", "11 hosts");
            tab.see(".tile.warn", "compute-1234");
        }
    }

    @Test
    void drawsWhoWaitsForWhomInAStack() throws Exception {
        var database = List.of(new StackView.Need("db_url", 1, List.of("db.sql"), List.of("db.sql")));
        var apps = List.of(new StackView.Need("app_url", 2, List.of("app1.shop", "app2.shop"), List.of("app1.shop")));
        try (var server = serve();
                var tab = new Tab("http://127.0.0.1:" + server.port())) {
            tab.open("stacks");
            tab.see(".empty", "No stacks");
            stacks.add(new StackView(
                    "shop",
                    1,
                    StackView.State.FAILED,
                    "",
                    false,
                    Instant.now(),
                    List.of(new StackView.Resource(
                            "db", "OS::Nova::Server", StackView.Resource.Stage.READY, "9f0c", "compute-2", "")),
                    List.of(
                            new StackView.Component("app1.shop", Stage.DONE, "", database, List.of("app_url"), ""),
                            new StackView.Component(
                                    "app2.shop",
                                    Stage.FAILED,
                                    "its script exited with 1",
                                    database,
                                    List.of("app_url"),
                                    "<img src=x onerror=alert(1)>\nno such table"),
                            new StackView.Component("db.sql", Stage.DONE, "", List.of(), List.of("db_url"), ""),
                            new StackView.Component(
                                    "lb.proxy",
                                    Stage.BLOCKED,
                                    "waits for app_url from app2.shop",
                                    apps,
                                    List.of(),
                                    "")),
                    Map.of("url", "http://192.0.2.7/")));
            tab.see("main a", "shop").click();

            assertThat(Stream.of("db.sql", "app2.shop", "lb.proxy")
                            .map(id -> tab.see(".node", id).boundingBox().x))
                    .isSorted()
                    .doesNotHaveDuplicates();
            assertThat(tab.page.locator("path.given").count()).isEqualTo(3);
            assertThat(tab.page.locator("path.awaited").count()).isEqualTo(1);
            tab.inspect("stack");
        }
    }
}
