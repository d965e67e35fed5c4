package org.tiercel.openstack;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.CloudException.Outcome;

/** Calls with a token, at negotiated endpoints, and failures that name the service at fault. */
final class Session {
    private final CloudConfig config;
    private final Retrier retrier;
    private final Keystone keystone;
    private final Map<String, Endpoint> negotiated = new ConcurrentHashMap<>();

    Session(CloudConfig config, Transport transport, Time time) {
        this.config = config;
        retrier = new Retrier(transport, time);
        keystone = new Keystone(config, transport, retrier, time);
    }

    Token token() throws CloudException {
        return keystone.token();
    }

    Endpoint endpoint(Service service) throws CloudException {
        String listed = Catalog.url(service, config, keystone.token());
        String key = service + " " + listed;
        Endpoint endpoint = negotiated.get(key);
        if (endpoint == null) {
            try {
                endpoint = Endpoint.negotiate(
                        listed, require(exchange(Call.get(service, Endpoint.versionsUrl(service, listed)))));
            } catch (CloudException e) {
                throw new CloudException(Outcome.NOT_SENT, e.getMessage());
            }
            negotiated.put(key, endpoint);
        }
        return endpoint;
    }

    /** Returns the answer, whatever its status. */
    Reply exchange(Call call) throws CloudException {
        Token token = keystone.token();
        Reply reply = attempt(call, token);
        if (reply.status() == 401) {
            // The token is checked before any handler runs, so even a change is safe to send again.
            reply = attempt(call, keystone.replace(token));
        }
        if (reply.status() == 406) {
            // The service was upgraded or rolled back.
            negotiated.clear();
        }
        return reply;
    }

    /** The answer if it is a success. */
    Reply require(Reply reply) throws CloudException {
        if (reply.ok()) {
            return reply;
        }
        int status = reply.status();
        if (status == 401 && reply.call().changes() && keystone.token().onlyReads()) {
            throw new CloudException(
                    Outcome.REFUSED,
                    "Tiercel's login can only read, by its access rules. Change to the one that can repair, restart, and approve again: "
                            + reply);
        }
        if (status == 401
                && !keystone.token().allowedMethods().isEmpty()
                && keystone.trouble().isEmpty()) {
            throw new CloudException(
                    Outcome.REFUSED,
                    "The application credential's access rules do not allow the call, or %s has no [keystone_authtoken] service_type to check them by: %s"
                            .formatted(reply.call().service().title(), reply));
        }
        Outcome outcome = status == 401 || status == 429
                ? Outcome.NOT_SENT
                : status / 100 == 4 ? Outcome.REFUSED : Outcome.UNKNOWN;
        throw new CloudException(outcome, explain(reply));
    }

    private Reply attempt(Call call, Token token) throws CloudException {
        try {
            return retrier.exchange(call.with("X-Auth-Token", token.secret()));
        } catch (CloudException e) {
            // A service that waits for a frozen Keystone looks frozen itself.
            boolean silent = e.outcome() == Outcome.UNKNOWN && call.service() != Service.IDENTITY;
            Optional<String> trouble = silent ? keystone.trouble() : Optional.empty();
            throw trouble.isEmpty() ? e : new CloudException(e.outcome(), keystoneDown(trouble.get(), e.getMessage()));
        }
    }

    private String explain(Reply reply) {
        int status = reply.status();
        String service = reply.call().service().title();
        if (status == 401 || status >= 500) {
            Optional<String> trouble = keystone.trouble();
            if (trouble.isPresent()) {
                return keystoneDown(trouble.get(), reply.toString());
            }
        }
        if (status == 401 || reply.blamesKeystone()) {
            return "%s cannot check tokens with Keystone, although Keystone answers Tiercel. Check its [keystone_authtoken]: %s"
                    .formatted(service, reply);
        }
        if (status / 100 == 3) {
            return reply + ", a redirect that Tiercel does not follow. Correct the endpoint, or set "
                    + reply.call().service().type() + "_endpoint_override";
        }
        String said = reply.explanation(config.credentials().secret());
        String message = reply + (said.isEmpty() ? "" : ": " + said);
        if (status == 403) {
            return "Tiercel needs the admin role, and logs in as " + config.who() + ". " + message;
        }
        return reply.culprit()
                .map(culprit -> service + "'s call to " + culprit + " failed. " + message)
                .orElse(message);
    }

    private static String keystoneDown(String trouble, String effect) {
        return "Keystone is down (" + trouble + "), and " + effect;
    }
}
