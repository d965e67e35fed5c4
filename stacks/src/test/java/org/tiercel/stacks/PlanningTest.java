package org.tiercel.stacks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.stack.StackPlan;
import org.tiercel.core.stack.StackView.State;

/** What a plan takes a template to mean, and what it keeps its hands off. */
class PlanningTest extends OnAFakeCloud {
    private static final String HOT = "heat_template_version: 2018-08-31\nresources:\n";
    private static final String SERVER = "{type: OS::Nova::Server, properties: {image: tiny, flavor: small}}";
    private static final String APART = SERVER.replace("}}", "}, metadata: {tiercel: {placement: {apart: all}}}}");

    @ParameterizedTest
    @ValueSource(strings = {"0.75", "0.00001", "1073741824", "123456789012345678.5"})
    void noNumberMakesAnUnchangedTemplateLookChanged(String number) throws Exception {
        var source = source(HOT + """
                  s:
                    type: OS::Nova::Server
                    properties: {image: tiny, flavor: small, scheduler_hints: {n: {get_param: n}}}
                    metadata: {tiercel: {software: {c: {start: x, env: {n: {get_param: n}}}}}}
                parameters: {n: {type: number}}
                """, "n", number);
        up("shop", source);

        assertThat(stacks.plan("shop", source).changes())
                .map(StackPlan.Change::action)
                .containsExactly(StackPlan.Action.KEEP);
    }

    @Test
    void aNameIsNeverAnotherProjectsPrivateOne() throws Exception {
        var source = source(HOT + "  p: {type: OS::Neutron::Port, properties: {network: lan}}");
        var theirs = FakeCloud.node("{'id': 'their-lan', 'name': 'lan', 'project_id': 'theirs'}");
        cloud.things.put("/v2.0/networks/their-lan", theirs);
        assertThatThrownBy(() -> stacks.plan("shop", source))
                .hasMessageContaining("line 3: the only network called lan is another project's");

        theirs.put("shared", true);
        up("shared", source);
        cloud.things.put(
                "/v2.0/networks/our-lan", FakeCloud.node("{'id': 'our-lan', 'name': 'lan', 'project_id': 'ours'}"));
        up("own", source);

        assertThat(cloud.all("/v2.0/ports"))
                .map(port -> port.get("network_id").asText())
                .containsExactly("their-lan", "our-lan");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OS::Cinder::Volume                 | size: 1, volume_type: x                  | volume type
            OS::Cinder::Volume                 | size: 1, snapshot_id: x                  | snapshot
            OS::Cinder::VolumeAttachment       | instance_uuid: x, volume_id: y           | server
            OS::Neutron::FloatingIPAssociation | floatingip_id: x, port_id: y             | floating IP
            OS::Nova::Server                   | flavor: small, block_device_mapping_v2: [volume_id: x] | volume
            """)
    void refusesWhatTheCloudDoesNotHave(String type, String properties, String noun) {
        assertThatThrownBy(() -> stacks.plan(
                        "shop", source(HOT + "  r: {type: %s, properties: {%s}}".formatted(type, properties))))
                .hasMessage("t.yaml, line 3: the cloud has no " + noun + " called x.");
    }

    @Test
    void aListThatTurnsOutToBeNoneMakesNothing() throws Exception {
        var stack = up("shop", source(HOT + """
                  net: {type: OS::Neutron::Net}
                  group: {type: OS::Neutron::SecurityGroup, properties: {rules: {list_concat: [[{get_resource: net}]]}}}
                """.indent(2)));

        assertThat(stack.note()).isEqualTo("group: rules must be a list of mappings.");
        assertThat(cloud.changes).containsExactly("POST /v2.0/networks");
    }

    @Test
    void aPublicAddressIsGivenUpOnlyWithConsent() throws Exception {
        cloud.things.put("/v2.0/networks/out", FakeCloud.node("{'id': 'out', 'name': 'out', 'router:external': true}"));
        String kept = HOT + "  net: {type: OS::Neutron::Net}\n";
        up("shop", source(kept + "  ip: {type: OS::Neutron::FloatingIP, properties: {floating_network: out}}"));

        assertThatThrownBy(() -> up("shop", source(kept))).hasMessageEndingWith("without consent: ip");
        up("shop", source(kept), "ip");
        assertThat(cloud.all("/v2.0/floatingips")).isEmpty();
    }

    @Test
    void aGroupOfOneIsPointedOut() throws Exception {
        String both = HOT + "  a: " + APART + "\n  b: ";
        assertThat(stacks.plan("shop", source(both + APART)).notes()).isEmpty();
        assertThat(stacks.plan("shop", source(both + APART.replace("apart: all", "apart: al")))
                        .notes())
                .contains("The group al (t.yaml, line 4) has only one member, b, and so constrains nothing.");
    }

    @Test
    void aConstraintOnServersThatStoodAlreadyIsWatched() throws Exception {
        up("shop", source(HOT + "  a: " + SERVER + "\n  b: " + SERVER));
        cloud.server("shop-a").put("OS-EXT-SRV-ATTR:hypervisor_hostname", "h1");
        cloud.server("shop-b").put("OS-EXT-SRV-ATTR:hypervisor_hostname", "h2");
        assertThat(up("shop", source(HOT + "  a: " + APART + "\n  b: " + APART)).state())
                .isEqualTo(State.READY);

        cloud.server("shop-b").put("OS-EXT-SRV-ATTR:hypervisor_hostname", "h1");
        settle();
        assertThat(stacks.stack("shop").orElseThrow().note())
                .isEqualTo("b: it has moved to h1, against the constraint all");
    }

    @Test
    void aHostThatIsFreedMustHaveTheNewFlavorsTraits() throws Exception {
        cloud.things.put(
                "/flavors/fast",
                FakeCloud.node(
                        "{'id': 'fast', 'name': 'fast', 'vcpus': 1, 'extra_specs': {'trait:CUSTOM_h3': 'required'}}"));
        String three = HOT + "  a: " + APART + "\n  b: " + APART + "\n  c: " + APART;
        up("shop", source(three));

        assertThatThrownBy(() -> stacks.plan("shop", source(three.replace("small", "fast"))))
                .hasMessageStartingWith("No placement exists");
    }

    @Test
    void anUpRightAfterItsPlanAsksTheCloudNothingAgain() throws Exception {
        var source = source(HOT + "  a: " + APART + "\n  b: " + APART);
        stacks.plan("shop", source);
        cloud.lists = 0;
        stacks.up("shop", source, Set.of());
        stacks.round();

        assertThat(cloud.changes).hasSize(2);
        assertThat(cloud.lists).isZero();
    }

    @Test
    void aPlanIsMadeAgainOnceItIsOldOrAnotherStackHasCome() throws Exception {
        var three = source(HOT + "  a: " + APART + "\n  b: " + APART + "\n  c: " + APART);
        stacks.plan("late", three);
        stacks.up("one", three, Set.of());
        stacks.up("two", three, Set.of());
        assertThatThrownBy(() -> stacks.up("late", three, Set.of())).hasMessageStartingWith("No placement exists");

        var one = source(HOT + "  a: " + SERVER);
        stacks.plan("slow", one);
        cloud.things.remove("/v2/images/tiny");
        now = now.plusSeconds(3);
        assertThatThrownBy(() -> stacks.up("slow", one, Set.of())).hasMessageContaining("no image called tiny");
    }

    @Test
    void aHiddenValueStaysHiddenInsideJson() throws Exception {
        var stack = up("shop", source(HOT + """
                  net: {type: OS::Neutron::Net}
                parameters: {p: {type: string, hidden: true}}
                outputs: {all: {value: {password: {get_param: p}}}}
                """, "p", "hun\"ter\\2"));

        assertThat(stack.outputs()).containsEntry("all", "{\"password\":\"***\"}");
    }

    @Test
    void aVolumeCanGrowOnceItsSnapshotIsGone() throws Exception {
        String disk =
                HOT + "  disk: {type: OS::Cinder::Volume, properties: {size: 1, snapshot_id: s, volume_type: ''}}";
        cloud.things.put("/snapshots/s", FakeCloud.node("{}"));
        up("shop", source(disk));
        cloud.things.remove("/snapshots/s");

        assertThat(up("shop", source(disk.replace("size: 1", "size: 2"))).state())
                .isEqualTo(State.READY);
        assertThat(cloud.all("/volumes").get(0).get("size").asInt()).isEqualTo(2);
    }

    @Test
    void anImageOfAnotherProjectCountsOnceItIsAccepted() throws Exception {
        var source = source(HOT + "  a: " + SERVER);
        cloud.things.get("/v2/images/tiny").put("visibility", "shared");
        var members = FakeCloud.node("{'members': [{'member_id': 'ours', 'status': 'pending'}]}");
        cloud.things.put("/v2/images/tiny/members", members);
        assertThatThrownBy(() -> stacks.plan("shop", source)).hasMessageContaining("is another project's");

        members.withObject("/members/0").put("status", "accepted");
        assertThat(stacks.plan("shop", source).changes()).hasSize(1);
    }
}
