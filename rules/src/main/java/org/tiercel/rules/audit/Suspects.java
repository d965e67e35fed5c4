package org.tiercel.rules.audit;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Gap;
import org.tiercel.core.audit.Inventory;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.Image;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Port;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.Volume;

/** Picks from a listing what is worth a dossier. A healthy cloud at rest gives nothing, whatever its size. */
final class Suspects {
    private final Inventory cloud;
    private final Map<String, List<String>> guests;
    private final Map<String, Server> servers = new HashMap<>();
    private final Set<String> running = new HashSet<>();
    private final Set<Subject> found = new LinkedHashSet<>();
    private final boolean allServersListed;

    Suspects(Inventory cloud, Map<String, List<String>> guests) {
        this.cloud = cloud;
        this.guests = guests;
        cloud.servers().forEach(server -> servers.put(server.id(), server));
        guests.forEach((host, ids) -> ids.forEach(id -> running.add(host + "/" + id)));
        allServersListed = cloud.isWhole(Gap.SERVERS, Gap.CELL);
    }

    List<Subject> all() {
        states();
        ports();
        allocations();
        attachments();
        for (Migration migration : cloud.migrations()) {
            Server server = servers.get(migration.serverId());
            if (migration.isUnderWay() && server != null && Facts.isAtRest(server)) {
                found.add(Subjects.of(migration));
            }
        }
        for (Image image : cloud.images()) {
            String owner = image.serverId();
            if (owner != null && ImageRules.waitsForData(image) && (isGone(owner) || isAtRest(owner))) {
                found.add(Subjects.of(image));
            }
        }
        new TreeMap<>(guests)
                .values().stream()
                        .flatMap(List::stream)
                        .filter(this::isGone)
                        .forEach(id -> found.add(Subjects.guest(id)));
        return List.copyOf(found);
    }

    private void states() {
        for (Server server : cloud.servers()) {
            String host = server.host();
            boolean guestless = (host != null && guests.containsKey(host))
                    ? !running.contains(host + "/" + server.id())
                    : server.power() == Server.Power.SHUTDOWN;
            // Only its actions tell whether a server is in ERROR because its delete failed.
            if (server.taskState() == null
                    && (server.vmState().equals("error") || (server.vmState().equals("active") && guestless))) {
                found.add(Subjects.of(server));
            }
        }
    }

    private void ports() {
        var orphans = new HashSet<String>();
        for (Port port : cloud.ports()) {
            if (port.server().filter(this::isGone).isPresent()) {
                orphans.add(port.id());
                found.add(Subjects.of(port));
            }
        }
        cloud.floatingIps().stream()
                .filter(address -> orphans.contains(address.portId()))
                .forEach(address -> found.add(Subjects.of(address)));
    }

    private void allocations() {
        if (cloud.providers().isEmpty() || !cloud.isWhole(Gap.PROVIDERS, Gap.ALLOCATIONS, Gap.MIGRATIONS)) {
            return;
        }
        var hostOf = new HashMap<String, String>();
        cloud.providers().stream()
                .filter(provider -> provider.host() != null)
                .forEach(provider -> hostOf.put(provider.id(), provider.host()));
        var hostsOfConsumer = new LinkedHashMap<String, Set<String>>();
        for (Allocation held : cloud.allocations()) {
            String host = hostOf.get(held.providerId());
            if (host != null) {
                hostsOfConsumer
                        .computeIfAbsent(held.consumerId(), id -> new HashSet<>())
                        .add(host);
            }
        }
        var serverOfMove = new HashMap<String, String>();
        var evacuatedFrom = new HashSet<String>();
        for (Migration migration : cloud.migrations()) {
            serverOfMove.put(migration.id(), migration.serverId());
            if (PlacementRules.keepsSource(migration)) {
                evacuatedFrom.add(migration.source() + "/" + migration.serverId());
            }
        }
        for (String consumer : hostsOfConsumer.keySet()) {
            String owner = serverOfMove.getOrDefault(consumer, consumer);
            if (isGone(owner) || (!owner.equals(consumer) && isAtRest(owner))) {
                found.add(Subjects.allocation(consumer));
            }
        }
        for (Server server : cloud.servers()) {
            var hosts = new HashSet<>(hostsOfConsumer.getOrDefault(server.id(), Set.of()));
            hosts.removeIf(host -> !host.equals(server.host()) && evacuatedFrom.contains(host + "/" + server.id()));
            if (Facts.isAtRest(server) && !hosts.equals(server.host() == null ? Set.of() : Set.of(server.host()))) {
                found.add(Subjects.allocation(server.id()));
            }
        }
    }

    private void attachments() {
        if (!cloud.isWhole(Gap.ATTACHMENTS)) {
            return;
        }
        var inCinder = new HashSet<String>();
        var heldForGoodReason = new HashSet<String>();
        for (Attachment attachment : cloud.attachments()) {
            String owner = attachment.serverId();
            inCinder.add(owner + "/" + attachment.volumeId());
            if (owner == null || !isAtRest(owner)) {
                heldForGoodReason.add(attachment.volumeId());
            }
            List<String> inNova = cloud.volumesOfServers().get(String.valueOf(owner));
            if (owner != null
                    && (isGone(owner)
                            || (isAtRest(owner) && inNova != null && !inNova.contains(attachment.volumeId())))) {
                found.add(Subjects.of(attachment));
            }
        }
        for (Volume volume : cloud.volumes()) {
            if (VolumeRules.isHalfWay(volume) && !heldForGoodReason.contains(volume.id())) {
                found.add(Subjects.of(volume));
            }
        }
        for (Server server : cloud.servers()) {
            if (Facts.isAtRest(server)
                    && server.host() != null
                    && cloud.volumesOfServers().getOrDefault(server.id(), List.of()).stream()
                            .anyMatch(id -> !inCinder.contains(server.id() + "/" + id))) {
                found.add(Subjects.of(server));
            }
        }
    }

    private boolean isGone(String serverId) {
        return allServersListed && !servers.containsKey(serverId);
    }

    private boolean isAtRest(String serverId) {
        Server server = servers.get(serverId);
        return server != null && Facts.isAtRest(server);
    }
}
