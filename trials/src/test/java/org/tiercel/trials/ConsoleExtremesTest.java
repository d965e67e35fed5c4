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
import org.junit.jupiter.api.Test;
import org.tiercel.core.Layer;
import org.tiercel.core.Overview;
import org.tiercel.core.Trail;
import org.tiercel.core.repair.Control;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.core.repair.Silencing;
import org.tiercel.core.repair.Steering;
import org.tiercel.web.Access;
import org.tiercel.web.ApiServer;
import org.tiercel.web.Backend;
import org.tiercel.web.Metrics;

/** The real server and console, over a cloud with nothing in it and over one with 10,000 hosts. */
class ConsoleExtremesTest {
    private final List<Layer> layers = new CopyOnWriteArrayList<>();
    private final List<String> waitingFor = new CopyOnWriteArrayList<>();

    /** Every list but the layers is empty. */
    private <T> T blank(Class<T> type) {
        return type.cast(java.lang.reflect.Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> switch (method.getName()) {
                    case "layers" -> layers;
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
                                Map.of(RepairKind.FINISH_STOP, RepairMode.PROPOSE));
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
                        null),
                new Metrics());
    }

    @Test
    void everyViewSaysWhyItIsEmptyAndBlindnessIsNotCalledHealth() throws Exception {
        try (var server = serve();
                var tab = new Tab("http://127.0.0.1:" + server.port())) {
            Map.of(
                            "hosts",
                            "No host is known",
                            "hosts/x",
                            "knows no layer",
                            "requests",
                            "No requests yet",
                            "repairs",
                            "Nothing has needed",
                            "history",
                            "Nothing has been found",
                            "trail",
                            "Nobody has steered",
                            "search?q=x",
                            "Nothing matches",
                            "findings/f-0",
                            "There is no finding",
                            "requests/%",
                            "There is no request",
                            "constructor",
                            "no such page")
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
        }
    }

    @Test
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
}
