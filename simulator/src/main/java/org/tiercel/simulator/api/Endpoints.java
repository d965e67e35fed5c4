package org.tiercel.simulator.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.tiercel.simulator.base.Dice;
import org.tiercel.simulator.base.Templates;
import org.tiercel.simulator.nova.Context;
import org.tiercel.simulator.nova.Deployment;
import org.tiercel.simulator.nova.User;

/** Sends a request to its service, checks its token, and logs it if it is meant to change something. On the loop. */
final class Endpoints {
    private static final Pattern SERVICE = Pattern.compile("/(identity|compute/v2\\.1|compute|placement)(|/.*?)/?");

    private final String base;
    private final Keystone keystone;
    private final NovaRoutes nova;
    private final PlacementRoutes placement;
    private final Dice readIds;
    private final Dice writeIds;
    private final List<HttpCall> changes = new ArrayList<>();

    Endpoints(String base, Deployment deployment, Dice dice) {
        this.base = base;
        keystone = new Keystone(base, dice.split());
        nova = new NovaRoutes(base, deployment);
        placement = new PlacementRoutes(
                deployment.database().placement(), deployment.database().services());
        readIds = dice.split();
        writeIds = dice.split();
    }

    Keystone keystone() {
        return keystone;
    }

    List<HttpCall> changes() {
        return List.copyOf(changes);
    }

    /** @param whole with its full path */
    Answer answer(Question whole, @Nullable String token, String body) {
        String requestId = (whole.method().equals("GET") ? readIds : writeIds).requestId();
        Answer answer = route(whole, requestId, token, body);
        var headers = new HashMap<>(answer.headers());
        headers.put("X-Openstack-Request-Id", requestId);
        return new Answer(answer.status(), answer.body(), headers);
    }

    private Answer route(Question whole, String requestId, @Nullable String token, String body) {
        Matcher parts = SERVICE.matcher(whole.path());
        if (!parts.matches()) {
            return Answer.empty(404);
        }
        String endpoint = parts.group(1);
        var question = new Question(whole.method(), parts.group(2), whole.query(), whole.version(), whole.body());
        if (endpoint.equals("identity")) {
            return keystone.answer(question, token);
        }
        if (question.route().equals("GET ")) {
            return versions(endpoint);
        }
        if (endpoint.equals("compute")) {
            return Answer.empty(404);
        }
        boolean toPlacement = endpoint.equals("placement");
        Optional<User> user = keystone.holderOf(token);
        Answer answer = user.map(found -> new Context(requestId, found, token))
                .map(context -> toPlacement ? placement.answer(context, question) : nova.answer(context, question))
                .orElseGet(Keystone::unauthorized);
        if (!question.method().equals("GET")) {
            changes.add(new HttpCall(
                    toPlacement ? "placement" : "compute",
                    question.method(),
                    question.path(),
                    body,
                    user.map(User::name).orElse(null),
                    answer.status()));
        }
        return answer;
    }

    private Answer versions(String endpoint) {
        ObjectNode version =
                Templates.fill("api/compute-version", Templates.object().put("base", base));
        return switch (endpoint) {
            case "placement" -> PlacementRoutes.versions();
            case "compute" -> Answer.of(200, "versions", version.arrayNode().add(version));
            default -> Answer.of(200, "version", version);
        };
    }
}
