package org.tiercel.app.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.tiercel.core.Sha256;

/** Fingerprints of the files that every member's data folder must have alike, or a takeover would change a key. */
public final class SharedKeys {
    /** Those that stored things depend on. */
    static final List<String> LASTING = List.of("trust/master", "stack-key");

    private static final String HOSTS = "trust/hosts";
    private static final List<String> SECRETS = List.of("trust/master", "stack-key", "webhook-secret");

    private final Path data;
    private final Map<String, String> secrets = new TreeMap<>();
    private long hostsSize = -1;
    private String hosts = "";

    /** The secrets are read once, as the rest of Tiercel reads them. */
    public SharedKeys(Path data) throws IOException {
        this.data = data;
        for (String name : SECRETS) {
            if (Files.exists(data.resolve(name))) {
                secrets.put(name, fingerprint(Files.readString(data.resolve(name), ISO_8859_1)));
            }
        }
    }

    public synchronized Map<String, String> fingerprints() {
        try {
            long size = Files.size(data.resolve(HOSTS));
            if (size != hostsSize) {
                // A first enrolment changes no key.
                hosts = fingerprint(Files.readAllLines(data.resolve(HOSTS), ISO_8859_1).stream()
                        .filter(line -> !line.endsWith(" 0 enrolled"))
                        .collect(Collectors.joining("\n")));
                hostsSize = size;
            }
        } catch (IOException e) {
            hosts = "unreadable";
            hostsSize = -1;
        }
        var all = new TreeMap<>(secrets);
        all.put(HOSTS, hosts);
        return all;
    }

    /** Long enough to show a mistake, and no longer. */
    private static String fingerprint(String content) {
        return Sha256.of(content.getBytes(ISO_8859_1)).substring(0, 8);
    }
}
