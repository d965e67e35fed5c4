package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the example does not use: changes in place, security groups, public addresses, zones and aggregates. */
@Tag("long")
@Tag("stacks")
class StackRevisionsTest extends WithStacks {
    private static final String SITE = """
            heat_template_version: 2018-08-31
            resources:
              net: {type: OS::Neutron::Net}
              subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.9.0.0/24, dns_nameservers: 10.9.0.2}}
              router: {type: OS::Neutron::Router, properties: {external_gateway_info: {network: public}}}
              route: {type: OS::Neutron::RouterInterface, properties: {router: {get_resource: router}, subnet: {get_resource: subnet}}}
              group:
                type: OS::Neutron::SecurityGroup
                properties:
                  rules:
                    - {protocol: tcp, port_range_min: 22, port_range_max: 22, remote_ip_prefix: 10.0.0.0/8}
                    - {protocol: udp, remote_mode: remote_group_id}
              port: {type: OS::Neutron::Port, properties: {network: {get_resource: net}, security_groups: [get_resource: group]}}
              ip: {type: OS::Neutron::FloatingIP, properties: {floating_network: public}}
              link: {type: OS::Neutron::FloatingIPAssociation, properties: {floatingip_id: {get_resource: ip}, port_id: {get_resource: port}}}
              web: {type: OS::Nova::Server, properties: {name: old, metadata: {tier: 1}, image: tiny, flavor: small, networks: [port: {get_resource: port}]}}
              disk: {type: OS::Cinder::Volume, properties: {size: 1, volume_type: lab}}
              mount: {type: OS::Cinder::VolumeAttachment, properties: {instance_uuid: {get_resource: web}, volume_id: {get_resource: disk}}}
            """;

    private Tiercel.Result tryUp(String name, String template) throws Exception {
        return tiercel.command(
                "stack",
                "up",
                name,
                "-t",
                Files.writeString(folder.resolve("t.yaml"), template).toString());
    }

    private void up(String template) throws Exception {
        var result = tryUp("shop", template);
        assertThat(result.status()).as(result.output()).isZero();
    }

    private List<String> ingress() throws Exception {
        return neutron("security-group-rules?direction=ingress&security_group_id=" + idOf("group"))
                .get("security_group_rules")
                .valueStream()
                .map(rule -> Stream.of("protocol", "port_range_min", "remote_ip_prefix")
                        .filter(rule::hasNonNull)
                        .map(key -> rule.get(key).asText())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    @Test
    void aSiteIsChangedInPlaceKeepsItsAddressAndGoesEvenWhenShelved() throws Exception {
        var before = census();
        up(SITE);
        var ids = shop().get("resources").findValuesAsText("id");
        assertThat(ingress()).containsExactlyInAnyOrder("tcp 22 10.0.0.0/8", "udp");

        openstack("security group rule create --protocol icmp " + idOf("group"));
        openstack("security group rule create --protocol tcp --dst-port 443 --remote-ip 10.0.0.0/8 " + idOf("group"));
        up(SITE.replace("22", "443")
                .replace("udp", "sctp")
                .replace("name: old", "name: new")
                .replace("tier: 1", "tier: 2")
                .replace("size: 1", "size: 2")
                .replace("10.9.0.2", "10.9.0.3"));
        assertThat(shop().get("resources").findValuesAsText("id")).isEqualTo(ids);
        assertThat(ingress()).containsExactlyInAnyOrder("tcp 443 10.0.0.0/8", "sctp", "icmp 0.0.0.0/0");
        assertThat(server("web").get("name").asText()).isEqualTo("new");
        assertThat(server("web").get("metadata")).hasToString("{\"tier\":\"2\"}");
        assertThat(volumes("/" + idOf("disk")).at("/volume/size").asInt()).isEqualTo(2);
        assertThat(neutron("subnets/" + idOf("subnet"))
                        .at("/subnet/dns_nameservers/0")
                        .asText())
                .isEqualTo("10.9.0.3");

        assertThat(tryUp("thief", """
                heat_template_version: 2018-08-31
                resources:
                  port: {type: OS::Neutron::Port, properties: {network: shop-net}}
                  link: {type: OS::Neutron::FloatingIPAssociation, properties: {floatingip_id: %s, port_id: {get_resource: port}}}
                """.formatted(idOf("ip"))).output())
                .contains("the floating IP is in use by the port " + idOf("port"));
        stack("down", "thief", "--yes");
        assertThat(neutron("floatingips/" + idOf("ip"))
                        .at("/floatingip/port_id")
                        .asText())
                .isEqualTo(idOf("port"));

        nova.act(idOf("web"), "{\"shelve\": null}");
        awaitState(idOf("web"), "SHELVED_OFFLOADED");
        stack("down", "shop", "--yes");
        assertThat(census()).isEqualTo(before);
    }

    @Test
    void serversStandByZoneAndByAggregate() throws Exception {
        aggregate("east", "--zone east", "compute-1", "compute-3");
        aggregate("rack-a", "--property rack=a", "compute-1", "compute-2");
        aggregate("rack-b", "--property rack=b", "compute-3");
        String pair = """
                heat_template_version: 2018-08-31
                resources:
                  a: &server
                    type: OS::Nova::Server
                    properties: {image: tiny, flavor: small, networks: [network: private]}
                    metadata: {tiercel: {placement: [{apart: racks, by: aggregate, key: rack}, {together: near, by: zone}]}}
                  b: *server
                """;
        assertThat(tryUp("shop", pair + "  c: *server").output())
                .contains("No placement exists", "racks")
                .doesNotContain("near");

        up(pair);
        assertThat(lab.guests().values()).containsExactlyInAnyOrder("compute-1", "compute-3");
        stack("down", "shop", "--yes");
    }

    private void aggregate(String name, String options, String... hosts) {
        String id = openstack("aggregate create -f value -c id " + options + " " + name);
        for (String host : hosts) {
            String path = "/os-aggregates/" + id + "/action";
            assertThat(nova.call("POST", path, "{\"add_host\": {\"host\": \"" + host + "\"}}")
                            .status())
                    .isEqualTo(200);
            afterwards(() -> nova.call("POST", path, "{\"remove_host\": {\"host\": \"" + host + "\"}}"));
        }
        afterwards(() -> nova.call("DELETE", "/os-aggregates/" + id, null));
    }
}
