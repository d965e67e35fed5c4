package org.tiercel.app.client;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.client.ClientError.Why;
import org.tiercel.app.settings.TokenFile;
import org.tiercel.core.Authorities;
import org.tiercel.core.BadInput;
import org.tiercel.core.Budget;
import org.tiercel.core.Meters;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.openstack.OpenStack;
import picocli.CommandLine.Option;

/** The options by which a command proves who calls, and knows whom it calls. */
final class Login {
    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "Holds a token of the service. Default: the token in TIERCEL_TOKEN.")
    private @Nullable Path tokenFile;

    @Option(
            names = "--os-cloud",
            paramLabel = "NAME",
            description = "Log in with Keystone, as this entry of clouds.yaml.")
    private @Nullable String cloud;

    @Option(
            names = "--ca-file",
            paramLabel = "FILE",
            description = "PEM certificates that vouch for the service. Default: TIERCEL_CA_FILE.")
    private @Nullable Path caFile;

    Map<String, String> headers() throws ClientError {
        if (tokenFile != null && cloud != null) {
            throw new ClientError(Why.WRONG_USE, "give --token-file or --os-cloud, not both.");
        }
        if (cloud != null) {
            return Map.of("X-Auth-Token", keystoneToken(cloud));
        }
        String variable = variable("TIERCEL_TOKEN");
        if (tokenFile == null && variable.isEmpty()) {
            return Map.of();
        }
        try {
            return Map.of(
                    "Authorization",
                    "Bearer " + (tokenFile == null ? TokenFile.checked(variable) : TokenFile.read(tokenFile)));
        } catch (BadInput e) {
            throw new ClientError(
                    Why.WRONG_USE, (tokenFile == null ? "TIERCEL_TOKEN " : "--token-file ") + e.getMessage());
        }
    }

    private static String keystoneToken(String cloud) throws ClientError {
        try {
            return new OpenStack(
                            CloudConfig.load(cloud, System.getenv()),
                            Duration.ofSeconds(15),
                            new Budget(10, Duration.ofSeconds(1)),
                            Meters.NONE)
                    .token();
        } catch (BadInput e) {
            throw new ClientError(Why.WRONG_USE, e.getMessage());
        } catch (CloudException e) {
            throw new ClientError(e.isLoginRefused() ? Why.WRONG_USE : Why.UNREACHABLE, e.getMessage());
        }
    }

    /** Empty where Java's own authorities do. */
    Optional<SSLContext> trust() throws ClientError {
        String variable = variable("TIERCEL_CA_FILE");
        try {
            return caFile == null && variable.isEmpty()
                    ? Optional.empty()
                    : Optional.of(Authorities.trusting(caFile != null ? caFile : Path.of(variable)));
        } catch (IOException e) {
            throw new ClientError(Why.WRONG_USE, String.valueOf(e.getMessage()));
        }
    }

    /** Those that were given, for a command that is suggested next. */
    String arguments() {
        return argument("--token-file", tokenFile) + argument("--os-cloud", cloud) + argument("--ca-file", caFile);
    }

    private static String argument(String option, @Nullable Object value) {
        return value == null ? "" : " " + option + " " + Words.quoted(value.toString());
    }

    static String variable(String name) {
        return requireNonNullElse(System.getenv(name), "").strip();
    }
}
