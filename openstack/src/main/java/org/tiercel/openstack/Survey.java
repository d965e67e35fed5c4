package org.tiercel.openstack;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.tiercel.core.audit.Gap;
import org.tiercel.core.audit.Inventory;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.Provider;
import org.tiercel.core.cloud.Server;

/** One listing of a cloud. A list that fails, even halfway, is left empty and becomes a gap. */
final class Survey {
    private interface Listing<T> {
        List<T> read() throws CloudException;
    }

    private final OpenStack nova;
    private final Rest rest;
    private final Consumer<String> progress;
    private final List<Gap> gaps = new ArrayList<>();

    Survey(OpenStack nova, Rest rest, Consumer<String> progress) {
        this.nova = nova;
        this.rest = rest;
        this.progress = progress;
    }

    Inventory take() throws InterruptedException {
        Instant at = Instant.now();
        List<Provider> providers = stage(
                "providers",
                Service.PLACEMENT,
                () -> rest.list(Service.PLACEMENT, "/resource_providers", "resource_providers", Rows::provider));
        return new Inventory(
                at,
                stage("servers", Service.COMPUTE, this::servers),
                stage("computes", Service.COMPUTE, nova::computes),
                stage("migrations", Service.COMPUTE, () -> nova.migrations("limit=1000")),
                stage(
                        "ports",
                        Service.NETWORK,
                        () -> rest.list(Service.NETWORK, "/v2.0/ports?limit=1000", "ports", Rows::port)),
                stage("floating IPs", Service.NETWORK, () -> rest.floatingIps("limit=1000")),
                providers,
                stage("allocations", Service.PLACEMENT, () -> allocations(providers)),
                stage(
                        "volumes",
                        Service.BLOCK_STORAGE,
                        () -> rest.list(
                                Service.BLOCK_STORAGE, "/volumes/detail?all_tenants=1", "volumes", Rows::volume)),
                stage(
                        "attachments",
                        Service.BLOCK_STORAGE,
                        () -> rest.list(
                                Service.BLOCK_STORAGE,
                                "/attachments/detail?all_tenants=1",
                                "attachments",
                                Rows::attachment)),
                stage(
                        "volume snapshots",
                        Service.BLOCK_STORAGE,
                        () -> rest.list(
                                Service.BLOCK_STORAGE,
                                "/snapshots/detail?all_tenants=1",
                                "snapshots",
                                Rows::volumeSnapshot)),
                stage(
                        "volume services",
                        Service.BLOCK_STORAGE,
                        () -> rest.list(Service.BLOCK_STORAGE, "/os-services", "services", Rows::volumeService)),
                stage(
                        "images",
                        Service.IMAGE,
                        () -> rest.list(
                                Service.IMAGE,
                                "/v2/images?status=in:queued,saving,uploading,importing&limit=1000",
                                "images",
                                Rows::image)),
                List.copyOf(gaps));
    }

    private List<Server> servers() throws CloudException {
        var servers = new ArrayList<Server>();
        int unknown = nova.listServers(servers::add);
        if (unknown > 0) {
            gaps.add(new Gap("the servers of a cell", "Nova does not know the state of " + unknown + " of them"));
        }
        return List.copyOf(servers);
    }

    private List<Allocation> allocations(List<Provider> providers) throws CloudException {
        var found = new ArrayList<Allocation>();
        for (Provider provider : providers) {
            NovaJson answer = rest.get(
                    Service.PLACEMENT, "/resource_providers/" + OpenStack.segment(provider.id()) + "/allocations");
            for (var held : answer.object("allocations").properties()) {
                found.add(new Allocation(
                        held.getKey(),
                        provider.id(),
                        Rows.resources(held.getValue()),
                        Rows.generation(held.getValue()),
                        null,
                        null));
            }
        }
        return List.copyOf(found);
    }

    private <T> List<T> stage(String what, Service service, Listing<T> listing) throws InterruptedException {
        try {
            if (service != Service.COMPUTE && !rest.has(service)) {
                return List.of();
            }
            rest.requireAdmin();
            List<T> rows = listing.read();
            progress.accept(what + ": " + rows.size());
            return rows;
        } catch (CloudException e) {
            if (Thread.interrupted()) {
                throw new InterruptedException(e.getMessage());
            }
            gaps.add(new Gap(what, e.getMessage()));
            return List.of();
        }
    }
}
