package org.tiercel.drill.trial;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.drill.DrillSettings;
import org.tiercel.drill.provider.Hook;
import org.tiercel.drill.provider.Provider;
import org.tiercel.openstack.OpenStack;
import org.tiercel.openstack.PlainCalls;

/** Undoes what the journal lists, and touches nothing else. */
final class Janitor {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Duration ASK_AGAIN = Duration.ofSeconds(10);

    private final OpenStack login;
    private final PlainCalls cloud;
    private final Provider provider;
    private final Journal journal;

    Janitor(DrillSettings settings, Journal journal) {
        login = settings.login(Duration.ofSeconds(20));
        cloud = login.plainCalls();
        provider = settings.provider();
        this.journal = journal;
    }

    /** Goes on past a step that fails, and past an interrupt. The proxies must run, or no service could answer. */
    void undoAll() throws IOException {
        var failures = new ArrayList<String>();
        Journal.Debts debts = journal.debts();
        var steps = new ArrayList<Step>();
        debts.faults().forEach(remedy -> steps.add(() -> undo(remedy)));
        debts.resources().keySet().forEach(name -> steps.add(() -> remove(name)));
        steps.add(this::restore);
        boolean interrupted = false;
        for (Step step : steps) {
            interrupted |= Thread.interrupted();
            try {
                step.take();
            } catch (IOException e) {
                failures.add(e.getMessage());
            } catch (InterruptedException e) {
                interrupted = true;
                failures.add("it was stopped while it deleted a server");
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (!failures.isEmpty()) {
            throw new IOException("Not all was undone: " + String.join("; ", failures)
                    + ". Mend that, and run 'tiercel drill undo'.");
        }
    }

    private interface Step {
        void take() throws IOException, InterruptedException;
    }

    private void undo(Journal.Remedy remedy) throws IOException {
        provider.run(remedy.hook(), remedy.service());
        journal.paid(remedy);
    }

    private void restore() throws IOException {
        if (journal.debts().diverted()) {
            if (provider.offers(Hook.RESTORE)) {
                provider.run(Hook.RESTORE, Map.of());
            }
            journal.diverted(false);
        }
    }

    /** By force, whatever state a fault has left them in. */
    void remove(String name) throws IOException, InterruptedException {
        Optional<String> obstacle = Patience.upTo(PATIENCE, () -> {
            for (String id : Observer.named(cloud, PlainCalls.Api.COMPUTE, "servers", name)) {
                journal.owns(name, id);
                if (!deleteServer(id)) {
                    return Optional.of("its server stays");
                }
            }
            for (String id : journal.debts().resources().getOrDefault(name, Set.of())) {
                sweepUpAfter(id);
            }
            return deleteVolumes(name);
        });
        if (obstacle.isPresent()) {
            throw new IOException(name + " could not be deleted: " + obstacle.get());
        }
        journal.removed(name);
    }

    private boolean deleteServer(String id) throws CloudException, InterruptedException {
        String path = "/servers/" + PlainCalls.escape(id);
        JsonNode server = cloud.find(PlainCalls.Api.COMPUTE, path).orElse(MissingNode.getInstance());
        // Over that task, Nova accepts a delete and does nothing.
        if (server.at("/server/OS-EXT-STS:task_state").asText().equals("deleting")) {
            cloud.send(
                    PlainCalls.Api.COMPUTE, "POST", path + "/action", Bodies.action("os-resetState", "state", "error"));
        }
        if (server.at("/server/status").asText().equals("VERIFY_RESIZE")) {
            cloud.send(PlainCalls.Api.COMPUTE, "DELETE", path, null);
        } else if (!server.isMissingNode()) {
            cloud.send(PlainCalls.Api.COMPUTE, "POST", path + "/action", Bodies.action("forceDelete"));
        }
        return Patience.upTo(
                        ASK_AGAIN,
                        () -> cloud.find(PlainCalls.Api.COMPUTE, path).map(found -> "it stays"))
                .isEmpty();
    }

    private void sweepUpAfter(String id) throws CloudException, IOException {
        for (String port : Observer.ports(cloud, id)) {
            cloud.send(PlainCalls.Api.NETWORK, "DELETE", "/v2.0/ports/" + PlainCalls.escape(port), null);
        }
        String allocations = "/allocations/" + PlainCalls.escape(id);
        if (!cloud.get(PlainCalls.Api.PLACEMENT, allocations)
                .path("allocations")
                .isEmpty()) {
            cloud.send(PlainCalls.Api.PLACEMENT, "DELETE", allocations, null);
        }
        if (provider.offers(Hook.END_GUEST)) {
            for (String host : provider.hostsRunning(id)) {
                provider.run(Hook.END_GUEST, Map.of(Provider.HOST, host, Provider.SERVER, id));
            }
        }
    }

    private Optional<String> deleteVolumes(String name) throws CloudException {
        if (!login.offers("block-storage")) {
            return Optional.empty();
        }
        List<String> volumes = Observer.named(cloud, PlainCalls.Api.BLOCK_STORAGE, "volumes", name);
        for (String id : volumes) {
            for (String attachment : Observer.attachments(cloud, id)) {
                cloud.send(
                        PlainCalls.Api.BLOCK_STORAGE, "DELETE", "/attachments/" + PlainCalls.escape(attachment), null);
            }
            String path = "/volumes/" + PlainCalls.escape(id);
            String status = cloud.get(PlainCalls.Api.BLOCK_STORAGE, path)
                    .at("/volume/status")
                    .asText();
            if (status.equals("available")) {
                cloud.send(PlainCalls.Api.BLOCK_STORAGE, "DELETE", path, null);
            } else if (!status.equals("deleting")) {
                cloud.send(
                        PlainCalls.Api.BLOCK_STORAGE,
                        "POST",
                        path + "/action",
                        Bodies.action("os-reset_status", "status", "available", "attach_status", "detached"));
            }
        }
        return volumes.isEmpty() ? Optional.empty() : Optional.of("its volume stays");
    }
}
