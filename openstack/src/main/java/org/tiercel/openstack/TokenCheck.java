package org.tiercel.openstack;

import java.time.Duration;
import java.time.Instant;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.Tokens;

/** Asks Keystone about a user's token. No message quotes the answer's body, which may repeat the token. */
record TokenCheck(Session session, String identityUrl) implements Tokens {
    @Override
    public Duration lifeLeft(String token) throws CloudException {
        if (!token.matches("[!-~]+")) {
            return Duration.ZERO;
        }
        Reply reply = session.exchange(Call.get(Service.IDENTITY, identityUrl + "/auth/tokens?nocatalog")
                .with("X-Subject-Token", token));
        if (reply.status() == 404) {
            return Duration.ZERO;
        }
        Instant expiry = Skew.parse(reply.json().at("/token/expires_at").asText())
                .filter(time -> reply.ok())
                .orElseThrow(() -> new CloudException(
                        CloudException.Outcome.NOT_SENT, "Cannot check the request's token: " + reply));
        return Duration.between(reply.date().orElse(reply.arrivedAt()), expiry);
    }
}
