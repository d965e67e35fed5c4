package org.tiercel.drill.trial;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.drill.provider.Provider;
import org.tiercel.openstack.PlainCalls;

/** Looks at the cloud through its APIs, and at its hypervisors through the provider. */
final class Observer {
    private final PlainCalls cloud;
    private final Provider provider;
    private final Journal journal;
    private final Map<String, String> nodes = new HashMap<>();

    Observer(PlainCalls cloud, Provider provider, Journal journal) {
        this.cloud = cloud;
        this.provider = provider;
        this.journal = journal;
    }

    /** Of the login's project, and of exactly this name. */
    static List<String> named(PlainCalls cloud, PlainCalls.Api api, String kind, String name) throws CloudException {
        return cloud.list(api, "/" + kind + "?name=" + PlainCalls.escape(name), kind).stream()
                .filter(row -> row.path("name").asText().equals(name))
                .map(row -> row.path("id").asText())
                .toList();
    }

    static List<String> ports(PlainCalls cloud, String serverId) throws CloudException {
        return ids(cloud.list(
                PlainCalls.Api.NETWORK, "/v2.0/ports?fields=id&device_id=" + PlainCalls.escape(serverId), "ports"));
    }

    static List<String> attachments(PlainCalls cloud, String volumeId) throws CloudException {
        return ids(cloud.list(
                PlainCalls.Api.BLOCK_STORAGE, "/attachments?volume_id=" + PlainCalls.escape(volumeId), "attachments"));
    }

    private static List<String> ids(List<JsonNode> rows) {
        return rows.stream().map(row -> row.path("id").asText()).toList();
    }

    /** A compute whose enabling is still to come, and must not be counted against the next plan. */
    Optional<String> disabledByTiercel() throws CloudException {
        return cloud.list(PlainCalls.Api.COMPUTE, "/os-services?binary=nova-compute", "services").stream()
                .filter(row -> row.path("disabled_reason").asText("").startsWith(ComputeService.TIERCELS_REASON))
                .map(row -> row.path("host").asText())
                .findFirst();
    }

    Reality look(Props props) throws CloudException, IOException {
        if (props.server == null) {
            props.server = named(cloud, PlainCalls.Api.COMPUTE, "servers", props.name).stream()
                    .findFirst()
                    .orElse(null);
        }
        String id = props.server;
        if (id == null) {
            return new Reality(null, List.of(), List.of(), List.of(), List.of(), null);
        }
        props.ids.add(id);
        journal.owns(props.name, id);
        var reality = new Reality(
                server(id), provider.hostsRunning(id), ports(cloud, id), holds(id), moves(id, props), volume(props));
        props.ids.addAll(reality.ports());
        return reality;
    }

    private Reality.@Nullable Vm server(String id) throws CloudException {
        return cloud.find(PlainCalls.Api.COMPUTE, "/servers/" + PlainCalls.escape(id))
                .map(answer -> answer.path("server"))
                .map(row -> new Reality.Vm(
                        row.path("status").asText(),
                        row.path("OS-EXT-STS:task_state").asText(""),
                        row.path("OS-EXT-SRV-ATTR:host").asText(""),
                        row.path("OS-EXT-SRV-ATTR:hypervisor_hostname").asText(""),
                        row.at("/flavor/vcpus").asLong(),
                        Words.shorten(row.at("/fault/message").asText(""), 200),
                        row.path("os-extended-volumes:volumes_attached").findValuesAsText("id")))
                .orElse(null);
    }

    private List<Reality.Hold> holds(String consumer) throws CloudException {
        var holds = new ArrayList<Reality.Hold>();
        JsonNode answer = cloud.get(PlainCalls.Api.PLACEMENT, "/allocations/" + PlainCalls.escape(consumer));
        for (var held : answer.path("allocations").properties()) {
            long vcpus = held.getValue().at("/resources/VCPU").asLong()
                    + held.getValue().at("/resources/PCPU").asLong();
            if (vcpus > 0) {
                holds.add(new Reality.Hold(node(held.getKey()), vcpus));
            }
        }
        return holds;
    }

    private String node(String providerId) throws CloudException {
        String name = nodes.get(providerId);
        if (name == null) {
            name = cloud.get(PlainCalls.Api.PLACEMENT, "/resource_providers/" + PlainCalls.escape(providerId))
                    .path("name")
                    .asText();
            nodes.put(providerId, name);
        }
        return name;
    }

    /** Nova stops listing those of a server that is gone, and their allocations may outlast that. */
    private List<Reality.Move> moves(String id, Props props) throws CloudException, IOException {
        var statuses = new TreeMap<String, String>();
        props.moves.forEach(move -> statuses.put(move, "done"));
        cloud.list(PlainCalls.Api.COMPUTE, "/os-migrations?instance_uuid=" + PlainCalls.escape(id), "migrations")
                .forEach(row -> statuses.put(
                        row.path("uuid").asText(), row.path("status").asText()));
        var moves = new ArrayList<Reality.Move>();
        for (var move : statuses.entrySet()) {
            props.moves.add(move.getKey());
            props.ids.add(move.getKey());
            journal.owns(props.name, move.getKey());
            moves.add(new Reality.Move(move.getValue(), holds(move.getKey())));
        }
        return moves;
    }

    private Reality.@Nullable Disk volume(Props props) throws CloudException {
        String id = props.volume;
        if (id == null) {
            return null;
        }
        var disk = new Reality.Disk(
                id,
                cloud.find(PlainCalls.Api.BLOCK_STORAGE, "/volumes/" + PlainCalls.escape(id))
                        .map(answer -> answer.at("/volume/status").asText())
                        .orElse("gone"),
                attachments(cloud, id));
        props.ids.add(id);
        props.ids.addAll(disk.attachments());
        return disk;
    }
}
