package org.tiercel.openstack;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.ServerVolumes;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.CloudException.Outcome;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.FloatingIp;
import org.tiercel.core.cloud.Image;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Port;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.cloud.Volume;
import org.tiercel.core.cloud.VolumeService;
import org.tiercel.core.cloud.VolumeSnapshot;

/** Gathers one dossier. Any read that fails ends it. */
final class Examination {
    /** Only its latest moves can bear on a server, and each costs a call. Those that never ended are kept too. */
    private static final int RECENT_MOVES = 5;

    private final OpenStack nova;
    private final Rest rest;
    private final Owners owners;
    private final Holdings holdings;
    private final List<FloatingIp> floatingIps = new ArrayList<>();
    private final List<ServerVolumes> attachedTo = new ArrayList<>();
    private final Map<String, Optional<ComputeService>> computes = new LinkedHashMap<>();
    private List<ServerAction> history = List.of();
    private List<Migration> migrations = List.of();
    private List<Port> ports = List.of();
    private List<Attachment> attachments = List.of();
    private @Nullable Snapshot snapshot;
    private @Nullable Volume volume;
    private @Nullable VolumeService service;
    private @Nullable VolumeSnapshot volumeSnapshot;
    private @Nullable Image image;

    Examination(OpenStack nova, Rest rest) {
        this.nova = nova;
        this.rest = rest;
        owners = new Owners(nova, rest);
        holdings = new Holdings(rest);
    }

    Dossier of(Subject subject) throws CloudException {
        Instant at = Instant.now();
        String id = subject.id();
        switch (subject.type()) {
            case SERVER -> server(id);
            case GUEST -> owner(id);
            case PORT -> port(id);
            case FLOATING_IP -> floatingIp(id);
            case ALLOCATION -> allocation(id);
            case MIGRATION -> migration(id, subject.name());
            case VOLUME -> volume(id);
            case ATTACHMENT -> attachment(id);
            case VOLUME_SNAPSHOT -> volumeSnapshot(id);
            case IMAGE -> image(id);
            default ->
                throw new CloudException(
                        Outcome.NOT_SENT, "Tiercel cannot examine a subject of type " + Words.of(subject.type()));
        }
        return new Dossier(
                at,
                subject,
                snapshot,
                migrations,
                ports,
                List.copyOf(floatingIps),
                holdings.providers(),
                holdings.allocations(),
                volume,
                attachments,
                service,
                List.copyOf(attachedTo),
                volumeSnapshot,
                image,
                history,
                computes.values().stream().flatMap(Optional::stream).toList(),
                holdings.isRead());
    }

    private void server(String id) throws CloudException {
        owner(id);
        placement(id, id);
        if (rest.has(Service.NETWORK)) {
            rest.requireAdmin(Service.NETWORK);
            ports = rest.list(Service.NETWORK, "/v2.0/ports?device_id=" + Urls.escape(id), "ports", Rows::port);
            addressesOfPorts();
        }
        if (rest.has(Service.BLOCK_STORAGE)) {
            rest.requireAdmin(Service.BLOCK_STORAGE);
            attachedTo.add(owners.volumes(id));
            attachments = rest.attachments("&instance_id=" + Urls.escape(id)).stream()
                    .filter(one -> id.equals(one.serverId()))
                    .toList();
        }
    }

    private void owner(String id) throws CloudException {
        snapshot = owners.read(id);
        if (snapshot == null) {
            history = owners.history(id);
        } else {
            compute(snapshot.server().host());
        }
    }

    private void compute(@Nullable String host) throws CloudException {
        if (host != null && !computes.containsKey(host)) {
            computes.put(host, nova.compute(host));
        }
    }

    private void moves(String serverId, String wantedId) throws CloudException {
        List<Migration> all = nova.migrationsOfServer(serverId);
        migrations = IntStream.range(0, all.size())
                .filter(i -> i < RECENT_MOVES
                        || all.get(i).isUnderWay()
                        || all.get(i).isEvacuation()
                        || all.get(i).id().equals(wantedId))
                .mapToObj(all::get)
                .toList();
    }

    /** What the server and its migrations hold, and the hosts between which it is moving. */
    private void placement(String serverId, String wantedId) throws CloudException {
        moves(serverId, wantedId);
        holdings.read(serverId);
        for (Migration migration : migrations) {
            holdings.read(migration.id());
            if (migration.isUnderWay()) {
                compute(migration.source());
                compute(migration.destination());
            }
        }
    }

    private void port(String id) throws CloudException {
        portAndOwner(id);
        addressesOfPorts();
    }

    private void portAndOwner(String id) throws CloudException {
        Port port = rest.find(Service.NETWORK, "/v2.0/ports", id, "port", Rows::port);
        if (port != null) {
            ports = List.of(port);
            if (port.server().isPresent()) {
                owner(port.deviceId());
            }
        }
    }

    private void addressesOfPorts() throws CloudException {
        if (!ports.isEmpty()) {
            floatingIps.addAll(rest.floatingIps(ports.stream()
                    .map(port -> "port_id=" + Urls.escape(port.id()))
                    .collect(Collectors.joining("&"))));
        }
    }

    private void floatingIp(String id) throws CloudException {
        FloatingIp address = rest.find(Service.NETWORK, "/v2.0/floatingips", id, "floatingip", Rows::floatingIp);
        if (address != null) {
            floatingIps.add(address);
            if (address.portId() != null) {
                portAndOwner(address.portId());
            }
        }
    }

    /** A consumer is a server, or a migration of one of its hosts, or neither. */
    private void allocation(String id) throws CloudException {
        holdings.read(id);
        owner(id);
        if (snapshot != null) {
            placement(id, id);
            return;
        }
        for (String host : holdings.hosts()) {
            // Nova leaves out the migrations of a cell that is down without a word, but this read fails.
            compute(host);
            if (migrationAmong(nova.migrationsOfHost(host), id)) {
                return;
            }
        }
    }

    /** Nova cannot show a migration by its id alone, so the subject's name is its server's id. */
    private void migration(String id, String serverId) throws CloudException {
        if (serverId.equals(id) || !serverId.matches("[\\w-]+")) {
            migrationAmong(nova.migrations("limit=1000"), id);
        } else {
            owner(serverId);
            placement(serverId, id);
        }
    }

    private boolean migrationAmong(List<Migration> listed, String id) throws CloudException {
        for (Migration migration : listed) {
            if (migration.id().equals(id)) {
                owner(migration.serverId());
                placement(migration.serverId(), id);
                return true;
            }
        }
        return false;
    }

    private void volume(String id) throws CloudException {
        var hosts = new HashMap<String, String>();
        volume = rest.find(Service.BLOCK_STORAGE, "/volumes", id, "volume", (in, row) -> {
            row.path("attachments")
                    .forEach(one -> hosts.put(
                            one.path("attachment_id").asText(),
                            one.path("host_name").textValue()));
            return Rows.volume(in, row);
        });
        if (volume == null) {
            return;
        }
        volumeService(volume);
        attachments = rest.attachments("&volume_id=" + Urls.escape(id)).stream()
                .filter(one -> one.volumeId().equals(id))
                .map(one -> new Attachment(
                        one.id(), id, one.serverId(), one.status(), one.attachedAt(), hosts.get(one.id())))
                .toList();
        for (String serverId : attachments.stream()
                .flatMap(one -> Stream.ofNullable(one.serverId()))
                .distinct()
                .toList()) {
            ServerVolumes side = owners.volumes(serverId);
            attachedTo.add(side);
            compute(side.snapshot() == null ? null : side.snapshot().server().host());
        }
    }

    /** A volume names one member of a cluster as its host, but any member that is up takes its requests. */
    private void volumeService(Volume of) throws CloudException {
        record Member(VolumeService service, @Nullable String cluster) {}
        String backend = String.valueOf(of.host()).replaceFirst("#.*", "");
        List<Member> members = rest.list(
                Service.BLOCK_STORAGE,
                "/os-services?binary=cinder-volume",
                "services",
                (in, row) -> new Member(
                        Rows.volumeService(in, row), row.path("cluster").textValue()));
        for (Member own : members) {
            VolumeService named = own.service();
            if (named.host().equals(backend)) {
                boolean covered = members.stream()
                        .anyMatch(other -> other.service().up()
                                && other.cluster() != null
                                && other.cluster().equals(own.cluster()));
                service = new VolumeService(named.binary(), backend, named.up() || covered, named.disabled());
            }
        }
    }

    /** Cinder's own read by id fails for some attachments that have no connection yet. */
    private void attachment(String id) throws CloudException {
        rest.requireAdmin(Service.BLOCK_STORAGE);
        Attachment found = rest.attachments("&id=" + Urls.escape(id)).stream()
                .filter(one -> one.id().equals(id))
                .findFirst()
                .orElse(null);
        if (found == null) {
            return;
        }
        volume(found.volumeId());
        if (found.serverId() != null) {
            owner(found.serverId());
            moves(found.serverId(), id);
        }
        for (Attachment attachment : attachments) {
            compute(attachment.host());
        }
    }

    private void volumeSnapshot(String id) throws CloudException {
        volumeSnapshot = rest.find(Service.BLOCK_STORAGE, "/snapshots", id, "snapshot", Rows::volumeSnapshot);
        if (volumeSnapshot != null) {
            volume = rest.find(Service.BLOCK_STORAGE, "/volumes", volumeSnapshot.volumeId(), "volume", Rows::volume);
        }
        if (volume != null) {
            volumeService(volume);
        }
    }

    private void image(String id) throws CloudException {
        image = rest.find(Service.IMAGE, "/v2/images", id, "", Rows::image);
        String serverId = image == null ? null : image.serverId();
        if (serverId != null) {
            owner(serverId);
            history = owners.history(serverId);
        }
    }
}
