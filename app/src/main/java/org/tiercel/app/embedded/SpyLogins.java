package org.tiercel.app.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.plain.PlainAuthenticateCallback;
import org.jspecify.annotations.Nullable;

/** Checks a spy's password against the trust folder as it is now. */
public final class SpyLogins implements AuthenticateCallbackHandler {
    private @Nullable Admissions admissions;

    @Override
    public void configure(Map<String, ?> config, String mechanism, List<AppConfigurationEntry> entries) {
        admissions = Admissions.from(entries.get(0).getOptions());
    }

    @Override
    public void handle(Callback[] callbacks) throws UnsupportedCallbackException {
        String host = "";
        for (Callback callback : callbacks) {
            if (callback instanceof NameCallback name) {
                host = name.getDefaultName();
            } else if (callback instanceof PlainAuthenticateCallback login) {
                byte[] given = new String(login.password()).getBytes(UTF_8);
                login.authenticated(requireNonNull(admissions)
                        .key(host)
                        .filter(key -> MessageDigest.isEqual(key.password().getBytes(UTF_8), given))
                        .isPresent());
            } else {
                throw new UnsupportedCallbackException(callback);
            }
        }
    }

    @Override
    public void close() {}
}
