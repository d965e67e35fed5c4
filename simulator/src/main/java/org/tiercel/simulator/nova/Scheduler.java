package org.tiercel.simulator.nova;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.simulator.base.Templates;

/** Picks the host with the fewest servers among those that the cloud calls up, and claims resources there. */
final class Scheduler extends Service {
    static final String QUEUE = "scheduler";

    Scheduler(World world) {
        super(world, "nova-scheduler", "controller", QUEUE);
    }

    /** A RequestSpec's {@code requested_destination}. */
    static @Nullable JsonNode destination(@Nullable String host) {
        return host == null
                ? null
                : Templates.fill("bus/parts/destination", Templates.object().put("target", host));
    }

    @Override
    void handle(Life life, Request request) {
        if (!request.method().equals("select_destinations")) {
            throw request.unknownMethod();
        }
        JsonNode spec = request.arguments().at("/spec_obj/nova_object.data");
        ObjectNode values = Templates.object()
                .put("id", spec.path("instance_uuid").asText())
                .put("project_id", spec.path("project_id").asText())
                .put("user_id", spec.path("user_id").asText());
        world.notifier().scheduling(request.context(), "start", values);
        life.after(
                world.dice().millis(40, 90),
                () -> choose(spec.at("/requested_destination/nova_object.data/host")
                                .textValue())
                        .ifPresentOrElse(
                                chosen -> claim(request, values, chosen),
                                () -> request.fail(new RemoteError("NoValidHost", "No valid host was found. "))));
    }

    private Optional<String> choose(@Nullable String wanted) {
        Services services = world.database().services();
        Placement placement = world.database().placement();
        return services.computeHosts().stream()
                .filter(candidate -> (wanted == null || wanted.equals(candidate))
                        && services.isComputeUp(candidate)
                        && services.disabledReason(candidate).isEmpty())
                .min(Comparator.comparing(candidate -> placement.on(candidate).size()));
    }

    private void claim(Request request, ObjectNode values, String chosen) {
        var allocation = new Placement.Allocation(
                chosen,
                values.path("project_id").asText(),
                values.path("user_id").asText());
        world.database().placement().claim(values.path("id").asText(), allocation);
        world.notifier().scheduling(request.context(), "end", values);
        request.answer(Templates.object().put("service_host", chosen));
    }
}
