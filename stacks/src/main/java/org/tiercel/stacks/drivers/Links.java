package org.tiercel.stacks.drivers;

import static org.tiercel.openstack.PlainCalls.escape;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.openstack.PlainCalls;
import org.tiercel.openstack.PlainCalls.Api;

/** Resources that only join two others. An id is those two, with a space between. */
abstract class Links implements Driver {
    final PlainCalls cloud;
    private final String from;
    private final String to;

    private Links(PlainCalls cloud, String from, String to) {
        this.cloud = cloud;
        this.from = from;
        this.to = to;
    }

    @Override
    public String link(Driver.Order order) {
        return order.properties().path(from).asText() + " "
                + order.properties().path(to).asText();
    }

    @Override
    public List<String> search(String mark, String link) throws CloudException {
        return read(link).isPresent() ? List.of(link) : List.of();
    }

    @Override
    public Optional<String> objection(Driver.Order order) throws CloudException {
        return read(link(order)).map(unused -> "the two are joined already, and not by this stack.");
    }

    static String first(String id) {
        return id.substring(0, id.indexOf(' '));
    }

    static String second(String id) {
        return id.substring(id.indexOf(' ') + 1);
    }

    static final class Attachments extends Links {
        Attachments(PlainCalls cloud) {
            super(cloud, "server_id", "volume_id");
        }

        @Override
        public Driver.Created create(Driver.Order order) throws CloudException {
            String id = link(order);
            ObjectNode body = order.properties().deepCopy().retain("device").put("volumeId", second(id));
            cloud.send(
                    Api.COMPUTE,
                    "POST",
                    "/servers/" + escape(first(id)) + "/os-volume_attachments",
                    Driver.wrap("volumeAttachment", body));
            return new Driver.Created(id, null);
        }

        private static String path(String id) {
            return "/servers/" + escape(first(id)) + "/os-volume_attachments/" + escape(second(id));
        }

        /** Nova lists it from the start of an attach to the end of a detach. Cinder knows when it works. */
        @Override
        public Optional<Driver.Sight> read(String id) throws CloudException {
            if (cloud.find(Api.COMPUTE, path(id)).isEmpty()) {
                return Optional.empty();
            }
            String status = cloud.find(Api.BLOCK_STORAGE, "/volumes/" + escape(second(id)))
                    .map(answer -> answer.at("/volume/status").asText())
                    .orElse("gone");
            return Optional.of(Driver.Sight.of(
                    status.equals("in-use") || (status.equals("reserved") && isOffloaded(first(id))), status));
        }

        /** Such a server's volumes stay reserved until it has a host again. */
        private boolean isOffloaded(String server) throws CloudException {
            return cloud.find(Api.COMPUTE, "/servers/" + escape(server))
                    .filter(answer -> answer.at("/server/status").asText().equals("SHELVED_OFFLOADED"))
                    .isPresent();
        }

        @Override
        public void delete(String id) throws CloudException {
            cloud.send(Api.COMPUTE, "DELETE", path(id), null);
        }
    }

    static final class RouterInterfaces extends Links {
        RouterInterfaces(PlainCalls cloud) {
            super(cloud, "router_id", "subnet_id");
        }

        @Override
        public Driver.Created create(Driver.Order order) throws CloudException {
            change(link(order), "add");
            return new Driver.Created(link(order), null);
        }

        @Override
        public Optional<Driver.Sight> read(String id) throws CloudException {
            return cloud.list(Api.NETWORK, "/v2.0/ports?device_id=" + escape(first(id)), "ports").stream()
                    .filter(port -> port.findValuesAsText("subnet_id").contains(second(id)))
                    .findAny()
                    .map(port -> Driver.Sight.of(true, "there"));
        }

        @Override
        public void delete(String id) throws CloudException {
            change(id, "remove");
        }

        private void change(String id, String verb) throws CloudException {
            cloud.send(
                    Api.NETWORK,
                    "PUT",
                    "/v2.0/routers/" + escape(first(id)) + "/" + verb + "_router_interface",
                    JsonNodeFactory.instance.objectNode().put("subnet_id", second(id)));
        }
    }

    static final class Associations extends Links {
        Associations(PlainCalls cloud) {
            super(cloud, "floatingip_id", "port_id");
        }

        @Override
        public Driver.Created create(Driver.Order order) throws CloudException {
            cloud.send(
                    Api.NETWORK,
                    "PUT",
                    path(link(order)),
                    Driver.wrap("floatingip", order.properties().deepCopy().without("floatingip_id")));
            return new Driver.Created(link(order), null);
        }

        /** Neutron would simply take it from its port. */
        @Override
        public Optional<String> objection(Driver.Order order) throws CloudException {
            return cloud.find(Api.NETWORK, path(link(order)))
                    .map(answer -> answer.at("/floatingip/port_id").textValue())
                    .map(port -> "the floating IP is in use by the port " + port + ", and not through this stack.");
        }

        private static String path(String id) {
            return "/v2.0/floatingips/" + escape(first(id));
        }

        @Override
        public Optional<Driver.Sight> read(String id) throws CloudException {
            return cloud.find(Api.NETWORK, path(id))
                    .filter(answer -> answer.at("/floatingip/port_id").asText().equals(second(id)))
                    .map(answer -> Driver.Sight.of(true, "there"));
        }

        @Override
        public void delete(String id) throws CloudException {
            cloud.send(
                    Api.NETWORK,
                    "PUT",
                    path(id),
                    Driver.wrap(
                            "floatingip", JsonNodeFactory.instance.objectNode().putNull("port_id")));
        }
    }
}
