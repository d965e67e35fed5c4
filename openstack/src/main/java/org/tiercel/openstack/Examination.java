package org.tiercel.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.ServerVolumes;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.CloudException.Outcome;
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
    private static final Set<String> VOLUME_ACTIONS = Set.of("attach_volume", "detach_volume", "swap_volume");
    private static final int RECENT = 5;

    private final OpenStack nova;
    private final Rest rest;
    private final List<Allocation> allocations = new ArrayList<>();
    private final List<ServerVolumes> attachedTo = new ArrayList<>();
    private List<Migration> migrations = List.of();
    private List<Port> ports = List.of();
    private List<Attachment> attachments = List.of();
    private @Nullable Snapshot snapshot;
    private @Nullable Volume volume;
    private @Nullable VolumeService service;

    Examination(OpenStack nova, Rest rest) {
        this.nova = nova;
        this.rest = rest;
    }

    Dossier of(Subject subject) throws CloudException {
        Instant at = Instant.now();
        rest.requireAdmin();
        String id = subject.id();
        VolumeSnapshot volumeSnapshot = null;
        Image image = null;
        switch (subject.type()) {
            case SERVER, GUEST -> server(id);
            case PORT -> port(id);
            case VOLUME -> volume(id);
            case VOLUME_SNAPSHOT ->
                volumeSnapshot = rest.find(Service.BLOCK_STORAGE, "/snapshots", id, "snapshot", Rows::volumeSnapshot);
            case IMAGE -> {
                image = rest.find(Service.IMAGE, "/v2/images", id, "", Rows::image);
                String serverId = image == null ? null : image.serverId();
                snapshot = serverId == null ? null : nova.inspect(serverId).orElse(null);
            }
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
                List.of(),
                List.of(),
                List.copyOf(allocations),
                volume,
                attachments,
                service,
                List.copyOf(attachedTo),
                volumeSnapshot,
                image);
    }

    private void server(String id) throws CloudException {
        snapshot = nova.inspect(id).orElse(null);
        migrations = nova.migrationsOfServer(id);
        if (rest.has(Service.NETWORK)) {
            ports = rest.list(Service.NETWORK, "/v2.0/ports?device_id=" + Urls.escape(id), "ports", Rows::port);
        }
        if (rest.has(Service.PLACEMENT)) {
            NovaJson answer = rest.get(Service.PLACEMENT, "/allocations/" + OpenStack.segment(id));
            JsonNode root = answer.root();
            for (var held : answer.object("allocations").properties()) {
                allocations.add(new Allocation(
                        id,
                        held.getKey(),
                        Rows.resources(held.getValue()),
                        Rows.generation(root),
                        root.path("project_id").textValue(),
                        root.path("user_id").textValue()));
            }
        }
    }

    private void port(String id) throws CloudException {
        Port port = rest.find(Service.NETWORK, "/v2.0/ports", id, "port", Rows::port);
        if (port == null) {
            return;
        }
        ports = List.of(port);
        if (port.deviceOwner().startsWith("compute:") && !port.deviceId().isEmpty()) {
            snapshot = nova.inspect(port.deviceId()).orElse(null);
        }
    }

    private void volume(String id) throws CloudException {
        volume = rest.find(Service.BLOCK_STORAGE, "/volumes", id, "volume", Rows::volume);
        if (volume == null) {
            return;
        }
        String backend = String.valueOf(volume.host()).replaceFirst("#.*", "");
        service =
                rest
                        .list(
                                Service.BLOCK_STORAGE,
                                "/os-services?binary=cinder-volume",
                                "services",
                                Rows::volumeService)
                        .stream()
                        .filter(one -> one.host().equals(backend))
                        .findFirst()
                        .orElse(null);
        attachments = rest
                .list(
                        Service.BLOCK_STORAGE,
                        "/attachments/detail?all_tenants=1&volume_id=" + Urls.escape(id),
                        "attachments",
                        Rows::attachment)
                .stream()
                .filter(one -> one.volumeId().equals(id))
                .toList();
        var asked = new HashSet<String>();
        for (Attachment attachment : attachments) {
            String serverId = attachment.serverId();
            if (serverId != null && asked.add(serverId)) {
                attachedTo.add(novasSide(serverId));
            }
        }
    }

    private ServerVolumes novasSide(String id) throws CloudException {
        Snapshot server = nova.inspect(id).orElse(null);
        if (server == null || server.action() == null) {
            return new ServerVolumes(id, server, List.of(), List.of());
        }
        String path = "/servers/" + OpenStack.segment(id);
        List<String> volumes = rest.list(
                Service.COMPUTE,
                path + "/os-volume_attachments",
                "volumeAttachments",
                (in, row) -> in.text(row, "volumeId"));
        var actions = new ArrayList<ServerAction>();
        NovaJson page = rest.get(Service.COMPUTE, path + "/os-instance-actions");
        for (JsonNode row : page.list(page.root(), "instanceActions")) {
            if (actions.size() < RECENT && VOLUME_ACTIONS.contains(page.text(row, "action"))) {
                NovaJson shown = rest.get(
                        Service.COMPUTE,
                        path + "/os-instance-actions/" + OpenStack.segment(page.text(row, "request_id")));
                actions.add(shown.action(shown.object("instanceAction")));
            }
        }
        return new ServerVolumes(id, server, volumes, List.copyOf(actions));
    }
}
