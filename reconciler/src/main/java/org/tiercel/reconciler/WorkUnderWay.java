package org.tiercel.reconciler;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.tiercel.core.Finding;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Resident;
import org.tiercel.core.cloud.Server;

/** Whether the restart of a wedged service would cut work short. */
record WorkUnderWay(Surroundings around) {
    static final String SOME = "a restart would cut short the work under way";
    static final String UNKNOWN = "Tiercel cannot tell whether a restart would cut short work under way";

    /** A compute that starts carries these out. Any other task it fails, drops or leaves standing. */
    private static final Set<String> OUTLIVE_A_RESTART = Set.of("deleting", "powering-off", "powering-on");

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
            boolean reports = around.service(layer.place()).compute().up();
            // A ping waits for the same threads as the requests do, so enough of any kind keep it unanswered.
            boolean mayBeOnlyBusy = reports && layer.isCompute() && finding.reason() == Finding.Reason.PROCESS_WEDGED;
            return hasWork(layer.place(), finding, resident -> isBusy(resident.server(), mayBeOnlyBusy))
                    ? Optional.of(SOME)
                    : Optional.empty();
        } catch (CloudException e) {
            return Optional.of(UNKNOWN);
        }
    }

    private boolean hasWork(String host, Finding finding, Predicate<Resident> busy) throws CloudException {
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
            if (around.hosts().resident(id).filter(busy).isPresent()) {
                return true;
            }
        }
        return around.hosts().migrationsOfHost(host).stream().anyMatch(Migration::isUnderWay)
                || around.hosts().residents(host).stream().anyMatch(busy);
    }

    private static boolean isBusy(Server server, boolean anyTaskCounts) {
        String task = server.taskState();
        return server.vmState().equals("building")
                || (task != null && (anyTaskCounts || !OUTLIVE_A_RESTART.contains(task)));
    }
}
