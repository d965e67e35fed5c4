package org.tiercel.stacks.drivers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.tiercel.openstack.PlainCalls.escape;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.openstack.PlainCalls;
import org.tiercel.openstack.PlainCalls.Api;
import org.tiercel.stacks.template.Functions;

/** A server's mark is a tag. */
record Servers(PlainCalls cloud) implements Driver {
    @Override
    public Driver.Created create(Driver.Order order) throws CloudException {
        ObjectNode given = order.properties();
        ObjectNode server = given.deepCopy()
                .retain("key_name", "availability_zone", "config_drive", "host", "hypervisor_hostname")
                .put("name", given.path("name").asText(order.defaultName()))
                .put("flavorRef", given.path("flavor").asText())
                .put("imageRef", given.path("image").asText());
        server.set("metadata", Driver.metadata(order));
        server.putArray("tags").add(order.mark());
        if (given.has("admin_pass")) {
            server.put("adminPass", given.get("admin_pass").asText());
        }
        if (given.has("user_data")) {
            server.put(
                    "user_data",
                    Base64.getEncoder()
                            .encodeToString(
                                    Functions.text(given.get("user_data")).getBytes(UTF_8)));
        }
        given.path("security_groups")
                .forEach(group ->
                        server.withArrayProperty("security_groups").addObject().set("name", group));
        for (JsonNode network : given.path("networks")) {
            ObjectNode nic = server.withArrayProperty("networks").addObject();
            network.forEachEntry((key, value) -> nic.set(key.equals("network") ? "uuid" : key, value));
        }
        if (!server.has("networks")) {
            server.put("networks", "auto");
        }
        for (JsonNode disk : given.path("block_device_mapping_v2")) {
            ArrayNode disks = server.withArrayProperty("block_device_mapping_v2");
            int index = disk.path("boot_index").asInt(disks.isEmpty() && !given.has("image") ? 0 : -1);
            ObjectNode mapping = disks.addObject()
                    .put("uuid", disk.path("volume_id").asText())
                    .put("source_type", "volume")
                    .put("destination_type", "volume")
                    .put("boot_index", index);
            if (disk.has("device_name")) {
                mapping.set("device_name", disk.get("device_name"));
            }
        }
        ObjectNode body = Driver.wrap("server", server);
        if (given.has("scheduler_hints")) {
            body.set("os:scheduler_hints", given.get("scheduler_hints"));
        }
        return new Driver.Created(
                Driver.idOf(cloud.send(Api.COMPUTE, "POST", "/servers", body).path("server")), null);
    }

    /** To show a server, Nova asks Neutron twice. To list it by name and id, it does not. */
    @Override
    public boolean isStillBuilding(String mark, String id) throws CloudException {
        return Driver.ids(cloud.list(Api.COMPUTE, "/servers?status=BUILD&tags=" + escape(mark), "servers"))
                .contains(id);
    }

    /** In every project, since Heat may have made it in any. */
    @Override
    public List<String> search(String mark, String link) throws CloudException {
        return Driver.ids(
                cloud.list(Api.COMPUTE, "/servers/detail?all_tenants=1&tags=" + escape(mark), "servers").stream()
                        .filter(server -> server.path("tags")
                                .valueStream()
                                .anyMatch(tag -> tag.asText().equals(mark)))
                        .toList());
    }

    @Override
    public Optional<Driver.Sight> read(String id) throws CloudException {
        return cloud.find(Api.COMPUTE, "/servers/" + escape(id))
                .map(answer -> answer.path("server"))
                .map(server -> {
                    String status = server.path("status").asText();
                    var stage = switch (status) {
                        case "ACTIVE" -> Driver.Sight.Stage.READY;
                        case "ERROR" -> Driver.Sight.Stage.FAILED;
                        case "SHUTOFF", "SHELVED", "SHELVED_OFFLOADED", "SUSPENDED", "SOFT_DELETED" ->
                            Driver.Sight.Stage.STOPPED;
                        default -> Driver.Sight.Stage.BUSY;
                    };
                    return new Driver.Sight(
                            stage,
                            status
                                    + (server.has("fault")
                                            ? ": " + server.at("/fault/message").asText()
                                            : ""),
                            server.path("OS-EXT-SRV-ATTR:hypervisor_hostname").textValue(),
                            attributes(server));
                });
    }

    private static ObjectNode attributes(JsonNode server) {
        ObjectNode attributes = JsonNodeFactory.instance
                .objectNode()
                .put("name", server.path("name").asText())
                .put(
                        "AvailabilityZone",
                        server.path("OS-EXT-AZ:availability_zone").asText());
        ObjectNode networks = attributes.putObject("networks");
        server.path("addresses")
                .forEachEntry((network, addresses) -> networks.putArray(network).addAll(addresses.findValues("addr")));
        attributes.put(
                NEVER_RAN,
                server.path("status").asText().matches("ERROR|BUILD") && !server.hasNonNull("OS-SRV-USG:launched_at"));
        attributes.set("addresses", server.get("addresses"));
        String first = server.path("addresses").findPath("addr").asText();
        Stream.of("first_address", "PrivateIp", "PublicIp", "PrivateDnsName", "PublicDnsName")
                .forEach(name -> attributes.put(name, first));
        return attributes;
    }

    @Override
    public void update(String id, Driver.Order order) throws CloudException {
        String name = order.properties().path("name").asText(order.defaultName());
        cloud.send(
                Api.COMPUTE,
                "PUT",
                "/servers/" + escape(id),
                Driver.wrap("server", JsonNodeFactory.instance.objectNode().put("name", name)));
        if (order.properties().has("metadata")) {
            cloud.send(
                    Api.COMPUTE,
                    "PUT",
                    "/servers/" + escape(id) + "/metadata",
                    Driver.wrap("metadata", Driver.metadata(order)));
        }
    }

    @Override
    public void delete(String id) throws CloudException {
        cloud.send(Api.COMPUTE, "DELETE", "/servers/" + escape(id), null);
    }

    /** Another delete would only begin Nova's wait anew. */
    @Override
    public void purge(String id) throws CloudException {
        cloud.send(
                Api.COMPUTE,
                "POST",
                "/servers/" + escape(id) + "/action",
                JsonNodeFactory.instance.objectNode().putNull("forceDelete"));
    }
}
