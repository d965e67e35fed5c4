package org.tiercel.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.tiercel.core.Finding;
import org.tiercel.core.Layer;
import org.tiercel.core.Subject;
import org.tiercel.core.repair.RepairRecord;

class ViewsTest extends ServedApi {
    private static final Subject HOST = new Subject(Subject.Type.HOST, "c1", "c1");

    private final Finding cause = FakeService.finding("f-1", Finding.Reason.HOST_FENCED, HOST, 1);
    private final Finding effect = FakeService.finding("f-2", Finding.Reason.OWNER_FENCED, FakeService.WEB, 2)
            .causedBy("f-1");

    @Test
    void anEffectStandsUnderItsCauseUntilThatResolves() throws IOException {
        service.findings.addAll(List.of(cause, effect));
        service.repairs.add(FakeService.repair("r-1", "f-2", RepairRecord.State.PROPOSED));
        var grouped = get("/api/v1/incidents");
        assertThat(grouped.ids()).containsExactly("f-1");
        assertThat(grouped.json().at("/items/0/effects/0/id").asText()).isEqualTo("f-2");
        assertThat(grouped.json().at("/items/0/repairs/0/id").asText()).isEqualTo("r-1");

        var before = get("/api/v1/changes").json();
        service.findings.set(0, cause.resolved(FakeService.START, "it is back"));
        var after = get("/api/v1/changes").json();
        assertThat(after.get("findings")).isNotEqualTo(before.get("findings"));
        assertThat(after.get("repairs")).isEqualTo(before.get("repairs"));
        assertThat(get("/api/v1/incidents").ids()).containsExactly("f-2");
    }

    @Test
    void aTraceSaysWhereItStoppedAndCanBeFound() throws IOException {
        service.findings.add(effect);
        assertThat(get("/api/v1/requests/req-1")
                        .json()
                        .at("/items/0/stopped/service")
                        .asText())
                .isEqualTo("nova-compute:c1");
        assertThat(get("/api/v1/search?q=WEB").ids()).containsExactlyInAnyOrder("9f0c", "req-1", "f-2");
        assertThat(get("/api/v1/findings?host=c1").ids()).containsExactly("f-2");
        assertThat(get("/api/v1/findings?host=c2").ids()).isEmpty();
    }

    @Test
    void mapsTenThousandHostsInOneAnswer() throws IOException {
        var layers = new ArrayList<Layer>();
        for (int i = 0; i < 10_000; i++) {
            for (String name : List.of("nova-compute", "ovs", "libvirt", "spy", "host")) {
                var state = i == 0 && name.equals("libvirt") ? Layer.State.DOWN : Layer.State.UP;
                layers.add(new Layer(Layer.id(name, "c" + i), name, "c" + i, state, "", FakeService.START));
            }
        }
        service.layers.addAll(layers);
        var hosts = get("/api/v1/hosts").json().get("items");
        assertThat(hosts.size()).isEqualTo(10_000);
        assertThat(hosts.at("/0/layers").asText()).isEqualTo("uuduu");
        assertThat(hosts.at("/0/state").asText()).isEqualTo("down");
    }
}
