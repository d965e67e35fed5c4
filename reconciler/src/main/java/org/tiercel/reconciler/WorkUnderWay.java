package org.tiercel.reconciler;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.tiercel.core.Finding;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Resident;
import org.tiercel.core.cloud.Server;

/** Whether the restart of a wedged service would fail builds or migrations. */
record WorkUnderWay(Surroundings around) {
    static final String SOME = "a restart would fail the builds or migrations under way";
    static final String UNKNOWN = "Tiercel cannot tell whether a restart would fail builds or migrations";
    private static final Pattern TASKS = Pattern.compile(
            "scheduling|block_device_mapping|networking|spawning|migrating|resize_.*|rebuild.*|(un)?shelving.*");

    /** The other services hold only calls, which have timed out by now. */
    Optional<String> doubt(ServiceId layer, Finding finding) {
        if (layer.binary().startsWith(ServiceId.CONDUCTOR)) {
            return Optional.of(UNKNOWN);
        }
        if (!layer.isCompute() && !layer.binary().equals("libvirt")) {
            return Optional.empty();
        }
        try {
            // A listing passes over a cell that is down, and this read does not.
            around.service(layer.place());
            return hasWork(layer.place(), finding) ? Optional.of(SOME) : Optional.empty();
        } catch (CloudException e) {
            return Optional.of(UNKNOWN);
        }
    }

    private boolean hasWork(String host, Finding finding) throws CloudException {
        // A build has no host until the compute has claimed it.
        var owned = around.situation().openFindings().orElse(List.of()).stream()
                .filter(other -> ServiceId.compute(host).id().equals(other.owner()))
                .map(Finding::subject);
        var servers = Stream.concat(finding.affected().stream(), owned)
                .filter(subject -> subject.type() == Subject.Type.SERVER)
                .map(Subject::id)
                .distinct()
                .toList();
        for (String id : servers) {
            if (around.hosts().resident(id).filter(WorkUnderWay::isBusy).isPresent()) {
                return true;
            }
        }
        return around.hosts().migrationsOfHost(host).stream().anyMatch(Migration::isUnderWay)
                || around.hosts().residents(host).stream().anyMatch(WorkUnderWay::isBusy);
    }

    private static boolean isBusy(Resident resident) {
        Server server = resident.server();
        return server.vmState().equals("building")
                || (server.taskState() != null
                        && TASKS.matcher(server.taskState()).matches());
    }
}
