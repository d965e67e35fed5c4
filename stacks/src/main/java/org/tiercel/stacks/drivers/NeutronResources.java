package org.tiercel.stacks.drivers;

import static org.tiercel.openstack.PlainCalls.escape;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.tiercel.core.Ids;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.openstack.PlainCalls;
import org.tiercel.openstack.PlainCalls.Api;
import org.tiercel.stacks.template.Kind;

/** Their marks are at the start of their descriptions, the one field that a create can set on them all. */
record NeutronResources(PlainCalls cloud, Kind kind) implements Driver {
    private static final int LONGEST_DESCRIPTION = 255;

    private String key() {
        return kind == Kind.FLOATING_IP ? "floatingip" : kind.name().toLowerCase(Locale.ROOT);
    }

    private String folder() {
        return "/v2.0/" + key().replace('_', '-') + "s";
    }

    /** It is made with its bare mark, which a listing can filter by. The template's description follows. */
    @Override
    public Driver.Created create(Driver.Order order) throws CloudException {
        ObjectNode body = body(order).put("description", order.mark());
        if (kind == Kind.SUBNET && !body.has("ip_version")) {
            body.put("ip_version", body.path("cidr").asText().contains(":") ? 6 : 4);
        }
        JsonNode answer = cloud.send(Api.NETWORK, "POST", folder(), Driver.wrap(key(), body));
        return new Driver.Created(Driver.idOf(answer.path(key())), sight(answer));
    }

    private ObjectNode body(Driver.Order order) {
        ObjectNode body = order.properties().deepCopy().without("rules");
        if (kind != Kind.FLOATING_IP && !body.has("name")) {
            body.put("name", order.defaultName());
        }
        rename(body.path("external_gateway_info"), "network", "network_id");
        body.path("fixed_ips").forEach(address -> rename(address, "subnet", "subnet_id"));
        return body;
    }

    private static void rename(JsonNode node, String from, String to) {
        if (node instanceof ObjectNode object && object.has(from)) {
            object.set(to, object.remove(from));
        }
    }

    @Override
    public List<String> search(String mark, String link) throws CloudException {
        return Driver.ids(cloud.list(Api.NETWORK, folder() + "?description=" + escape(mark), key() + "s").stream()
                .filter(row -> row.path("description").asText().equals(mark))
                .toList());
    }

    @Override
    public Optional<Driver.Sight> read(String id) throws CloudException {
        return cloud.find(Api.NETWORK, folder() + "/" + escape(id)).map(this::sight);
    }

    private Driver.Sight sight(JsonNode answer) {
        return new Driver.Sight(
                Driver.Sight.Stage.READY,
                "there",
                null,
                answer.withObjectProperty(key()).deepCopy().retain(kind.attributes()));
    }

    @Override
    public boolean isBornBare(Driver.Order order) {
        return order.properties().has("description") || order.properties().has("rules");
    }

    @Override
    public void update(String id, Driver.Order order) throws CloudException {
        ObjectNode body = body(order).retain(kind.changeable());
        if (body.has("description")) {
            body.put(
                    "description",
                    Words.shorten(order.mark() + " " + body.get("description").asText(), LONGEST_DESCRIPTION));
        }
        // Neutron takes an empty update of a floating IP for an order to disconnect it.
        if (!body.isEmpty()) {
            cloud.send(Api.NETWORK, "PUT", folder() + "/" + escape(id), Driver.wrap(key(), body));
        }
        if (kind == Kind.SECURITY_GROUP) {
            setRules(id, order);
        }
    }

    /** Rules that someone else added stay. As in Heat, any rule for egress replaces the two that let everything out. */
    private void setRules(String id, Driver.Order order) throws CloudException {
        var wanted = new LinkedHashMap<String, ObjectNode>();
        for (JsonNode given : order.properties().path("rules")) {
            ObjectNode rule = JsonNodeFactory.instance
                    .objectNode()
                    .put("direction", "ingress")
                    .put("security_group_id", id);
            given.forEachEntry(rule::set);
            if (rule.path("remote_mode").asText().equals("remote_group_id") && !rule.has("remote_group_id")) {
                rule.put("remote_group_id", id);
            }
            rule.remove("remote_mode");
            String mark = Ids.of(
                    order.mark(),
                    rule.propertyStream().map(Object::toString).sorted().toList());
            wanted.put(mark, rule.put("description", mark));
        }
        boolean limitsEgress = wanted.values().stream()
                .anyMatch(rule -> rule.path("direction").asText().equals("egress"));
        JsonNode rules = cloud.get(Api.NETWORK, folder() + "/" + escape(id)).at("/security_group/security_group_rules");
        boolean limitedEgress = rules.valueStream()
                .anyMatch(rule -> rule.path("direction").asText().equals("egress")
                        && rule.path("description").asText("").startsWith(order.mark()));
        for (String family : limitedEgress && !limitsEgress ? List.of("IPv4", "IPv6") : List.<String>of()) {
            if (rules.valueStream()
                    .noneMatch(rule -> letsAllOut(rule)
                            && rule.path("description").asText("").isEmpty()
                            && rule.path("ethertype").asText().equals(family))) {
                wanted.put(
                        family,
                        JsonNodeFactory.instance
                                .objectNode()
                                .put("direction", "egress")
                                .put("security_group_id", id)
                                .put("ethertype", family));
            }
        }
        for (JsonNode rule : rules) {
            String description = rule.path("description").asText("");
            boolean allOut = description.isEmpty() && letsAllOut(rule);
            if (wanted.remove(description) == null
                    && (description.startsWith(order.mark()) || (allOut && limitsEgress))) {
                cloud.send(
                        Api.NETWORK,
                        "DELETE",
                        "/v2.0/security-group-rules/" + escape(rule.path("id").asText()),
                        null);
            }
        }
        for (ObjectNode rule : wanted.values()) {
            add(rule);
        }
    }

    /** One that says the same may be there under another description. */
    private void add(ObjectNode rule) throws CloudException {
        try {
            cloud.send(Api.NETWORK, "POST", "/v2.0/security-group-rules", Driver.wrap("security_group_rule", rule));
        } catch (CloudException e) {
            if (e.outcome() != CloudException.Outcome.REFUSED || !e.getMessage().contains("rule already exists")) {
                throw e;
            }
        }
    }

    private static boolean letsAllOut(JsonNode rule) {
        return rule.path("direction").asText().equals("egress")
                && Stream.of("protocol", "remote_ip_prefix", "remote_group_id").noneMatch(rule::hasNonNull);
    }

    @Override
    public void delete(String id) throws CloudException {
        cloud.send(Api.NETWORK, "DELETE", folder() + "/" + escape(id), null);
    }
}
