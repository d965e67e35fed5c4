package org.tiercel.openstack;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;

/** Where a cloud is and how to log in, from clouds.yaml, its siblings and the {@code OS_*} variables. */
public final class CloudConfig {
    private final String name;
    private final Options options;
    private final String identityUrl;
    private final Credentials credentials;
    private final Optional<SSLContext> tls;

    private CloudConfig(String name, Options options, Map<String, String> environment) throws BadInput {
        this.name = name;
        this.options = options;
        identityUrl = identityUrl(options);
        credentials = Credentials.from(options);
        tls = Tls.from(options, environment);
        for (Service service : List.of(Service.COMPUTE, Service.PLACEMENT)) {
            for (String key : overrideKeys(service)) {
                String override = options.get(key);
                if (override != null) {
                    url(options, key, Urls.withProject(override, "project"));
                }
            }
        }
    }

    /**
     * Reads files only.
     *
     * @param cloudName null leaves the choice to {@code OS_CLOUD}, then to {@code OS_AUTH_URL}, then to a file that
     *     has only one cloud
     */
    public static CloudConfig load(@Nullable String cloudName, Map<String, String> environment) throws BadInput {
        return load(cloudName, environment, CloudFiles.searchPath(withoutEmpty(environment)));
    }

    /** The same, looking first in one more folder. */
    public static CloudConfig loadBeside(Path folder, @Nullable String cloudName, Map<String, String> environment)
            throws BadInput {
        return load(
                cloudName,
                environment,
                Stream.concat(
                                Stream.of(folder.toAbsolutePath().normalize()),
                                CloudFiles.searchPath(withoutEmpty(environment)).stream())
                        .distinct()
                        .toList());
    }

    static CloudConfig load(@Nullable String cloudName, Map<String, String> variables, List<Path> folders)
            throws BadInput {
        Map<String, String> environment = withoutEmpty(variables);
        String ownName = environment.getOrDefault("OS_CLOUD_NAME", "envvars");
        String name = cloudName != null ? cloudName : environment.get("OS_CLOUD");
        var options = new Options();
        if (environment.containsKey("OS_AUTH_URL") && (name == null || name.equals(ownName))) {
            name = ownName;
        } else {
            name = readFiles(name, new CloudFiles(environment, folders), options);
        }
        try {
            options.chooseRegion(environment.get("OS_REGION_NAME"));
            options.add(environment);
            return new CloudConfig(Words.printable(name), options, environment);
        } catch (BadInput e) {
            throw new BadInput("Cloud " + Words.printable(name) + ": " + e.getMessage());
        }
    }

    /** The cloud's name in clouds.yaml, or {@code envvars} where variables alone describe it. */
    public String name() {
        return name;
    }

    @Override
    public String toString() {
        return name + " (" + who() + ", at " + identityUrl + ")";
    }

    /** Ends in {@code /v3}. */
    String identityUrl() {
        return identityUrl;
    }

    Credentials credentials() {
        return credentials;
    }

    /** Names any variable that changed it, since a forgotten openrc is hard to spot. */
    String who() {
        return credentials
                + (options.overriding().isEmpty()
                        ? ""
                        : ", with " + String.join(", ", options.overriding()) + " in place of the file's values");
    }

    Optional<SSLContext> tls() {
        return tls;
    }

    Optional<String> region(Service service) {
        return options.first(key(service, "region_name"), "region_name");
    }

    /** {@code public}, {@code internal} or {@code admin}. */
    String interfaceOf(Service service) {
        return options.first(key(service, "interface"), "interface")
                .orElse("public")
                .toLowerCase(Locale.ROOT)
                .replaceFirst("url$", "");
    }

    String catalogType(Service service) {
        return options.first(key(service, "service_type")).orElse(service.type());
    }

    Optional<String> catalogName(Service service) {
        return options.first(key(service, "service_name"));
    }

    Optional<String> override(Service service) {
        return options.first(overrideKeys(service));
    }

    private static String[] overrideKeys(Service service) {
        return new String[] {key(service, "endpoint_override"), key(service, "endpoint")};
    }

    private static String key(Service service, String option) {
        return service.type().replace('-', '_') + "_" + option;
    }

    /** Adds the cloud's profile, its entry and its secrets to the options, and returns its name. */
    private static String readFiles(@Nullable String asked, CloudFiles files, Options options) throws BadInput {
        Map<String, CloudFiles.Entry> clouds = files.clouds();
        Map<String, CloudFiles.Entry> secrets = files.secrets();
        var names = new TreeSet<>(clouds.keySet());
        names.addAll(secrets.keySet());
        String name = asked == null && names.size() == 1 ? names.first() : asked;
        if (name == null || !names.contains(name)) {
            String problem = name == null
                    ? "No cloud is chosen: set `cloud` in the settings, OS_CLOUD, or OS_AUTH_URL and its fellows. "
                    : "There is no cloud named " + Words.printable(Words.shorten(name, 80)) + ". ";
            throw new BadInput(problem
                    + (clouds.isEmpty()
                            ? files.whereLooked()
                            : clouds.values().iterator().next().file() + " has: "
                                    + Words.printable(Words.shorten(String.join(", ", names), 300)) + "."));
        }
        List<CloudFiles.Entry> layers = Stream.of(clouds.get(name), secrets.get(name))
                .filter(Objects::nonNull)
                .toList();
        var own = new Options();
        for (CloudFiles.Entry layer : layers) {
            own.add(layer);
        }
        Optional<String> profile = own.first("profile", "cloud");
        if (profile.isPresent()) {
            CloudFiles.Entry base = files.profiles().get(profile.get());
            if (base != null) {
                options.add(base);
            } else if (own.get("auth_url") == null) {
                throw new BadInput(
                        Words.printable("Cloud %s has no auth_url, and no clouds-public.yaml has its profile %s."
                                .formatted(name, profile.get())));
            }
        }
        for (CloudFiles.Entry layer : layers) {
            options.add(layer);
        }
        return name;
    }

    private static String identityUrl(Options options) throws BadInput {
        String written = Credentials.required(options, "auth_url")
                .replace("{region_name}", options.first("region_name").orElse(""));
        // Keystone has spoken only v3 since before the oldest Nova that Tiercel works with.
        return url(options, "auth_url", written).replaceFirst("(?<!/)/(v3(\\.\\d+)?(/auth/tokens)?|v2\\.0)$", "")
                + "/v3";
    }

    private static String url(Options options, String key, String text) throws BadInput {
        return Urls.base(text)
                .orElseThrow(() -> new BadInput(options.place(key)
                        + " must be an http or https URL with a valid host name, and no user, password or query."));
    }

    private static Map<String, String> withoutEmpty(Map<String, String> environment) {
        var set = new HashMap<>(environment);
        set.values().removeIf(String::isEmpty);
        return set;
    }
}
