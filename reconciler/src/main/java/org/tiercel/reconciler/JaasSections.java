package org.tiercel.reconciler;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;
import org.jspecify.annotations.Nullable;
import org.tiercel.reconciler.EnsembleSecurity.Login;

/** ZooKeeper's client takes a SASL login only from the process's JAAS configuration. This adds sections to that. */
final class JaasSections extends Configuration {
    private static final Map<Login, String> NAMES = new ConcurrentHashMap<>();

    private final Configuration others;

    private JaasSections(Configuration others) {
        this.others = others;
    }

    /** The name of the section that holds the login. */
    static synchronized String of(Login login) {
        Configuration present = Configuration.getConfiguration();
        if (!(present instanceof JaasSections)) {
            Configuration.setConfiguration(new JaasSections(present));
        }
        String fresh = "Tiercel" + NAMES.size();
        return NAMES.computeIfAbsent(login, unused -> fresh);
    }

    @Override
    public AppConfigurationEntry @Nullable [] getAppConfigurationEntry(String name) {
        for (var section : NAMES.entrySet()) {
            if (section.getValue().equals(name)) {
                Login login = section.getKey();
                return new AppConfigurationEntry[] {
                    new AppConfigurationEntry(
                            "org.apache.zookeeper.server.auth.DigestLoginModule",
                            AppConfigurationEntry.LoginModuleControlFlag.REQUIRED,
                            Map.of("username", login.username(), "password", login.password()))
                };
            }
        }
        return others.getAppConfigurationEntry(name);
    }
}
