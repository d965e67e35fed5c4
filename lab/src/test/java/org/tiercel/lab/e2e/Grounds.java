package org.tiercel.lab.e2e;

import static org.tiercel.lab.e2e.Tenant.Api.GLANCE;
import static org.tiercel.lab.e2e.Tenant.Api.NEUTRON;
import static org.tiercel.lab.e2e.Tenant.Api.NOVA;

import java.util.function.Consumer;

/**
 * The ids of what an administrator provides for {@link Errands}.
 *
 * @param routed a network from which {@code external} can be reached
 * @param hugeFlavor fits no host
 */
record Grounds(String image, String network, String routed, String external, String hugeFlavor) {
    /** @param afterwards takes what must be undone before the administrator's things can be deleted */
    static Grounds lay(Tenant admin, Consumer<Runnable> afterwards) {
        var external = admin.make(NEUTRON, "network", "'name': 'soak-public', 'router:external': true");
        subnet(admin, external, "198.18.16.0/24");
        var routed = admin.make(NEUTRON, "network", "'name': 'soak-routed', 'shared': true");
        String link = "{'subnet_id': '%s'}".formatted(subnet(admin, routed, "198.18.17.0/24"));
        var router = admin.make(
                NEUTRON,
                "router",
                "'name': 'soak', 'external_gateway_info': {'network_id': '%s'}".formatted(external.id()));
        admin.call(NEUTRON, "PUT", router.path() + "/add_router_interface", link);
        afterwards.accept(() -> admin.call(NEUTRON, "PUT", router.path() + "/remove_router_interface", link));
        return new Grounds(
                admin.get(GLANCE, "/images?name=tiny").at("/images/0/id").asText(),
                admin.get(NEUTRON, "/networks?name=private")
                        .at("/networks/0/id")
                        .asText(),
                routed.id(),
                external.id(),
                admin.make(NOVA, "flavor", "'name': 'soak-huge', 'vcpus': 100000, 'ram': 512, 'disk': 1")
                        .id());
    }

    private static String subnet(Tenant admin, Tenant.Thing network, String cidr) {
        return admin.make(
                        NEUTRON,
                        "subnet",
                        "'network_id': '%s', 'ip_version': 4, 'cidr': '%s'".formatted(network.id(), cidr))
                .id();
    }
}
