package org.tiercel.openstack;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tiercel.core.Words;
import org.tiercel.core.audit.Gap;
import org.tiercel.core.audit.Inventory;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Port;
import org.tiercel.core.cloud.Provider;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.Volume;
import org.tiercel.core.cloud.VolumeService;
import org.tiercel.core.cloud.VolumeSnapshot;

/** One listing of a cloud. A list that fails, even halfway, is left empty and becomes a gap. */
final class Survey {
    private static final List<String> BUSY_SNAPSHOT = List.of("creating", "deleting");
    private static final String VOLUMES = "/volumes/detail?all_tenants=1";
    private static final String SNAPSHOTS = "/snapshots/detail?all_tenants=1";
    /** A whole port, with its bindings, is several times as large. */
    private static final String PORTS = Stream.of(
                    "id",
                    "name",
                    "project_id",
                    "device_id",
                    "device_owner",
                    "revision_number",
                    "created_at",
                    "updated_at")
            .collect(Collectors.joining("&fields=", "/v2.0/ports?limit=1000&fields=", ""));

    record Attached(String serverId, List<String> volumeIds) {}

    private interface Listing<T> {
        List<T> read() throws CloudException;
    }

    private final ServerListing listing;
    private final Rest rest;
    private final Consumer<String> progress;
    private final Instant at = Instant.now();
    private final List<Gap> gaps = new ArrayList<>();
    private final Map<String, List<String>> volumesOfServers = new HashMap<>();

    Survey(ServerListing listing, Rest rest, Consumer<String> progress) {
        this.listing = listing;
        this.rest = rest;
        this.progress = progress;
    }

    /** Owners come last, so that one which is made meanwhile does not seem to be gone. */
    Inventory take() throws InterruptedException {
        var providers = stage(Gap.PROVIDERS, Service.PLACEMENT, this::providers);
        var allocations = stage(Gap.ALLOCATIONS, Service.PLACEMENT, () -> allocations(providers));
        var addresses = stage("floating IPs", Service.NETWORK, () -> rest.floatingIps("limit=1000"));
        var ports =
                stage("ports", Service.NETWORK, () -> packed(Port.class, Service.NETWORK, PORTS, "ports", Rows::port));
        var volumes = stage(
                "volumes",
                Service.BLOCK_STORAGE,
                () -> packed(Volume.class, Service.BLOCK_STORAGE, VOLUMES, "volumes", Rows::volume));
        var attachments = stage(Gap.ATTACHMENTS, Service.BLOCK_STORAGE, this::attachments);
        var snapshots = busySnapshots();
        var volumeServices = volumeServices();
        var images = stage(
                "images",
                Service.IMAGE,
                () -> rest.list(Service.IMAGE, "/v2/images?status=in:queued,saving&limit=1000", "images", Rows::image));
        var migrations = stage(Gap.MIGRATIONS, Service.COMPUTE, () -> migrations(allocations));
        var servers = stage(Gap.SERVERS, Service.COMPUTE, this::servers);
        var computes = stage("computes", Service.COMPUTE, this::computes);
        probeCells();
        return new Inventory(
                at,
                servers,
                computes,
                migrations,
                ports,
                addresses,
                providers,
                allocations,
                volumes,
                attachments,
                snapshots,
                volumeServices,
                images,
                List.copyOf(gaps),
                Map.copyOf(volumesOfServers));
    }

    private <T> List<T> packed(Class<T> type, Service service, String path, String key, NovaJson.Row<T> reader)
            throws CloudException {
        var rows = new Packed<>(type);
        rest.list(service, path, key, (in, row) -> rows.add(reader.read(in, row)));
        return rows;
    }

    private List<Attachment> attachments() throws CloudException {
        var rows = new Packed<>(Attachment.class);
        rest.attachments("", rows::add);
        return rows;
    }

    private List<VolumeSnapshot> busySnapshots() throws InterruptedException {
        return stage(
                "volume snapshots",
                Service.BLOCK_STORAGE,
                () -> byStatus(SNAPSHOTS, "snapshots", BUSY_SNAPSHOT, Rows::volumeSnapshot));
    }

    private List<VolumeService> volumeServices() throws InterruptedException {
        return stage(
                "volume services",
                Service.BLOCK_STORAGE,
                () -> rest.list(Service.BLOCK_STORAGE, "/os-services", "services", Rows::volumeService));
    }

    /** A row whose status changes between two calls is kept as it was last seen. */
    private <T> List<T> byStatus(String path, String key, List<String> statuses, NovaJson.Row<T> reader)
            throws CloudException {
        var rows = new LinkedHashMap<String, T>();
        for (String status : statuses) {
            rest.list(
                            Service.BLOCK_STORAGE,
                            path + "&status=" + status,
                            key,
                            (in, row) -> Map.entry(in.text(row, "id"), reader.read(in, row)))
                    .forEach(row -> rows.put(row.getKey(), row.getValue()));
        }
        return List.copyOf(rows.values());
    }

    /** Nova lists every move that a server has ever made. One that is over and holds nothing is of no use. */
    private List<Migration> migrations(List<Allocation> allocations) throws CloudException {
        Set<String> consumers = allocations.stream().map(Allocation::consumerId).collect(Collectors.toSet());
        return rest
                .thinned(
                        "/os-migrations?limit=1000",
                        "migrations",
                        "uuid",
                        (in, row) -> Optional.of(in.migration(row))
                                .filter(move ->
                                        move.isUnderWay() || move.isEvacuation() || consumers.contains(move.id())))
                .stream()
                .flatMap(Optional::stream)
                .toList();
    }

    private List<Server> servers() throws CloudException {
        var listed = new Packed<>(Server.class);
        var attached = new Packed<>(Attached.class);
        boolean hasCinder = rest.has(Service.BLOCK_STORAGE);
        int unknown = listing.all("", (server, row) -> {
            listed.add(server);
            // With no Cinder to ask, every volume would seem to be Nova's alone.
            if (hasCinder) {
                attached.add(new Attached(
                        server.id(),
                        row.path("os-extended-volumes:volumes_attached").findValuesAsText("id")));
            }
        });
        if (unknown > 0) {
            gaps.add(new Gap(Gap.CELL, "Nova does not know the state of " + unknown + " of them"));
        }
        // They keep their ports, volumes and allocations, for their owners may restore them.
        listing.all("&deleted=true&status=SOFT_DELETED", (server, row) -> {
            if (server.vmState().equals("soft-delete")) {
                listed.add(server);
            }
        });
        var shared = new Sharing();
        var servers = new LinkedHashMap<String, Server>();
        listed.stream().map(shared::server).forEach(server -> servers.put(server.id(), server));
        attached.forEach(row -> volumesOfServers.put(shared.one(row.serverId()), List.copyOf(row.volumeIds())));
        return List.copyOf(servers.values());
    }

    /** Nova may skip a down cell's servers without a word, but it names that cell's computes. */
    private List<ComputeService> computes() throws CloudException {
        var rows = rest.list(
                Service.COMPUTE,
                "/os-services?binary=nova-compute",
                "services",
                (in, row) -> NovaJson.isUnknown(row) ? Optional.<ComputeService>empty() : Optional.of(in.compute(row)));
        List<ComputeService> known = rows.stream().flatMap(Optional::stream).toList();
        if (known.size() < rows.size() && lacksNo(Gap.CELL)) {
            gaps.add(new Gap(
                    Gap.CELL,
                    "Nova does not know the state of " + Words.count((long) rows.size() - known.size(), "compute")));
        }
        return known;
    }

    /**
     * Neither list shows a down cell before microversion 2.69. Nor does a later one show a cell without computes, such
     * as cell0, once the other cells fill the first page of servers.
     */
    private void probeCells() throws InterruptedException {
        if (!lacksNo(Gap.SERVERS) || !lacksNo(Gap.CELL)) {
            return;
        }
        try {
            rest.get(Service.COMPUTE, ServerListing.EVERY_CELL);
        } catch (CloudException e) {
            // A policy that forbids the call says nothing of the cells.
            if (e.outcome() != CloudException.Outcome.REFUSED) {
                missed(Gap.CELL, "A call that needs every cell failed, so one may be down. " + e.getMessage());
            }
        }
    }

    private List<Provider> providers() throws CloudException {
        var hosts = new HashMap<String, String>();
        rest.thinned(
                        "/os-hypervisors/detail",
                        "hypervisors",
                        "id",
                        (in, row) -> Map.entry(in.text(row, "id"), in.text(row.path("service"), "host")))
                .forEach(row -> hosts.put(row.getKey(), row.getValue()));
        return rest.list(
                Service.PLACEMENT,
                "/resource_providers",
                "resource_providers",
                (in, row) -> Rows.provider(in, row, hosts.get(in.text(row, "root_provider_uuid"))));
    }

    /** A server always holds something on its compute's own tree, so other services' providers need no call. */
    private List<Allocation> allocations(List<Provider> providers) throws CloudException {
        if (!lacksNo(Gap.PROVIDERS)) {
            throw new CloudException(CloudException.Outcome.NOT_SENT, "Their providers could not be listed");
        }
        var found = new Packed<>(Allocation.class);
        for (Provider provider : providers) {
            if (provider.host() == null) {
                continue;
            }
            Optional<NovaJson> answer = rest.getIfThere(
                    Service.PLACEMENT, "/resource_providers/" + OpenStack.segment(provider.id()) + "/allocations");
            if (answer.isPresent()) {
                for (var held : answer.get().object("allocations").properties()) {
                    found.add(new Allocation(
                            held.getKey(),
                            provider.id(),
                            Rows.resources(held.getValue()),
                            Rows.generation(held.getValue()),
                            null,
                            null));
                }
            }
        }
        return found;
    }

    private boolean lacksNo(String what) {
        return gaps.stream().noneMatch(gap -> gap.what().equals(what));
    }

    private <T> List<T> stage(String what, Service service, Listing<T> listing) throws InterruptedException {
        try {
            if (service != Service.COMPUTE && !rest.has(service)) {
                return List.of();
            }
            rest.requireAdmin(service);
            List<T> rows = listing.read();
            progress.accept(String.format(Locale.ROOT, "%s: %,d", what, rows.size()));
            return rows;
        } catch (CloudException e) {
            missed(what, e.getMessage());
            return List.of();
        }
    }

    private void missed(String what, String why) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException(why);
        }
        gaps.add(new Gap(what, why));
    }
}
