package org.tiercel.app.embedded;

import org.apache.kafka.common.security.auth.AuthenticationContext;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.SaslAuthenticationContext;
import org.apache.kafka.common.security.authenticator.DefaultKafkaPrincipalBuilder;

/** Gives a spy's login a type of its own, so that no host's name can pass for Kafka's anonymous user. */
public final class SpyPrincipals extends DefaultKafkaPrincipalBuilder {
    private static final String TYPE = "Spy";

    public SpyPrincipals() {
        super(null, null);
    }

    static boolean isSpy(KafkaPrincipal principal) {
        return TYPE.equals(principal.getPrincipalType());
    }

    @Override
    public KafkaPrincipal build(AuthenticationContext context) {
        return context instanceof SaslAuthenticationContext login
                ? new KafkaPrincipal(TYPE, login.server().getAuthorizationID())
                : super.build(context);
    }
}
