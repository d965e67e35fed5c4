package org.tiercel.drill.trial;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.drill.DrillSettings;
import org.tiercel.drill.plan.Request;
import org.tiercel.openstack.PlainCalls;

/** The requests that a drill makes, and what each needs beforehand. */
final class Workload {
    /** A call to Nova. */
    record Call(String method, String path, @Nullable JsonNode body) {}

    private final PlainCalls cloud;
    private final Observer observer;
    private final String host;
    private final String image;
    private final String network;
    private final String flavor;
    private final String largerFlavor;

    Workload(DrillSettings settings, PlainCalls cloud, Observer observer) throws BadInput, CloudException {
        this.cloud = cloud;
        this.observer = observer;
        host = settings.host();
        image = id("image", settings.image(), cloud.list(PlainCalls.Api.IMAGE, "/v2/images?limit=1000", "images"));
        network = id(
                "network",
                settings.network(),
                cloud.list(PlainCalls.Api.NETWORK, "/v2.0/networks?fields=id&fields=name", "networks"));
        var flavors = cloud.list(PlainCalls.Api.COMPUTE, "/flavors", "flavors");
        flavor = id("flavor", settings.flavor(), flavors);
        largerFlavor = id("larger-flavor", settings.largerFlavor(), flavors);
    }

    private static String id(String setting, String wanted, List<JsonNode> rows) throws BadInput {
        var ids = rows.stream()
                .filter(row -> row.path("id").asText().equals(wanted)
                        || row.path("name").asText().equals(wanted))
                .map(row -> row.path("id").asText())
                .toList();
        if (ids.size() != 1) {
            throw new BadInput(Words.printable("server.%s is %s, and the cloud has %s of that name or id."
                    .formatted(setting, wanted, ids.isEmpty() ? "none" : ids.size())));
        }
        return ids.get(0);
    }

    Call call(Request request, Props props) {
        String server = "/servers/" + PlainCalls.escape(requireNonNullElse(props.server, ""));
        return switch (request) {
            case CREATE -> {
                ObjectNode body = Bodies.action(
                        "server", "name", props.name, "imageRef", image, "flavorRef", flavor, "host", host);
                body.withObject("/server").putArray("networks").addObject().put("uuid", network);
                yield new Call("POST", "/servers", body);
            }
            case DELETE -> new Call("DELETE", server, null);
            case STOP -> new Call("POST", server + "/action", Bodies.action("os-stop"));
            case RESIZE -> new Call("POST", server + "/action", Bodies.action("resize", "flavorRef", largerFlavor));
            case ATTACH ->
                new Call(
                        "POST",
                        server + "/os-volume_attachments",
                        Bodies.action("volumeAttachment", "volumeId", requireNonNull(props.volume)));
        };
    }

    /** @return why it could not */
    Optional<String> prepare(Request request, Props props, Duration patience) throws InterruptedException {
        if (request == Request.CREATE) {
            return Optional.empty();
        }
        if (request == Request.ATTACH) {
            ObjectNode body = Bodies.action("volume", "name", props.name);
            body.withObject("/volume").put("size", 1);
            try {
                props.volume = cloud.send(PlainCalls.Api.BLOCK_STORAGE, "POST", "/volumes", body)
                        .at("/volume/id")
                        .asText();
            } catch (CloudException e) {
                return Optional.of(e.getMessage());
            }
        }
        return make(Request.CREATE, props, patience);
    }

    /**
     * With no fault.
     *
     * @return why it did not end well
     */
    Optional<String> make(Request request, Props props, Duration patience) throws InterruptedException {
        Call call = call(request, props);
        try {
            cloud.send(PlainCalls.Api.COMPUTE, call.method(), call.path(), call.body());
        } catch (CloudException e) {
            return Optional.of(e.getMessage());
        }
        var failure = new AtomicReference<@Nullable String>();
        return Patience.upTo(patience, () -> {
                    Reality reality = observer.look(props);
                    if (reality.is("ERROR")) {
                        failure.set("the server is in ERROR: "
                                + requireNonNull(reality.server()).fault());
                        return Optional.empty();
                    }
                    return Specification.of(reality).stream()
                            .map(Violation::text)
                            .findFirst()
                            .or(() -> reality.fulfils(request) ? Optional.empty() : Optional.of("it was not done"));
                })
                .or(() -> Optional.ofNullable(failure.get()));
    }
}
