package org.tiercel.app.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigException;
import org.tiercel.bus.spy.HostKey;
import org.tiercel.bus.spy.TrustFolder;
import org.tiercel.core.BadInput;

/** Which hosts the door admits. Kafka makes its plug-ins by name, so they learn of the folder from a setting. */
record Admissions(TrustFolder trust) {
    static final String SETTING = "tierceltrust";

    /** In a form that needs no quoting, whatever the path. */
    String setting() {
        return HexFormat.of().formatHex(trust.path().toString().getBytes(UTF_8));
    }

    static Admissions from(Map<String, ?> config) {
        var folder = Path.of(new String(HexFormat.of().parseHex(String.valueOf(config.get(SETTING))), UTF_8));
        try {
            return new Admissions(TrustFolder.read(folder));
        } catch (BadInput e) {
            throw new ConfigException(e.getMessage());
        }
    }

    /** Nobody is admitted while the folder cannot be read. The relay says why. */
    Optional<HostKey> key(String host) {
        try {
            return trust.keys().of(host);
        } catch (BadInput e) {
            return Optional.empty();
        }
    }
}
