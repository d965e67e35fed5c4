package org.tiercel.bus.spy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.KafkaSecurity;
import org.tiercel.bus.KafkaSecurity.Mechanism;
import org.tiercel.core.BadInput;

/** A spy's way into a secured cluster, as lines of a secret file. Each is spelt out, so that none can go missing. */
final class SecurityLines {
    private static final String NONE = "-";

    private SecurityLines() {}

    static List<Map.Entry<String, String>> of(KafkaSecurity security) {
        var tls = security.tls();
        var identity = security.identity();
        var sasl = security.sasl();
        return List.of(
                Map.entry("tls", tls == null ? "no" : "yes"),
                line("authorities", tls == null ? null : tls.authorities()),
                line("client-chain", identity == null ? null : identity.chain()),
                line("client-key", identity == null ? null : identity.key()),
                line("username", sasl == null ? null : sasl.username()),
                line("password", sasl == null ? null : sasl.password()),
                Map.entry("sasl", sasl == null ? NONE : sasl.mechanism().saslName()));
    }

    static KafkaSecurity in(SecretFile file) throws BadInput {
        var identity = has(file, "client-chain")
                ? new KafkaSecurity.Identity(text(file, "client-chain"), text(file, "client-key"))
                : null;
        var tls = switch (file.get("tls")) {
            case "yes" -> new KafkaSecurity.Tls(has(file, "authorities") ? text(file, "authorities") : null, identity);
            case "no" -> null;
            default -> throw file.damaged("tls");
        };
        if (!has(file, "sasl")) {
            return new KafkaSecurity(tls, null);
        }
        String name = file.get("sasl");
        Mechanism mechanism = Stream.of(Mechanism.values())
                .filter(one -> one.saslName().equals(name))
                .findFirst()
                .orElseThrow(() -> file.damaged("sasl"));
        return new KafkaSecurity(
                tls, new KafkaSecurity.Sasl(mechanism, text(file, "username"), text(file, "password")));
    }

    private static Map.Entry<String, String> line(String name, @Nullable String text) {
        return Map.entry(name, text == null ? NONE : SecretFile.encode(text.getBytes(UTF_8)));
    }

    private static boolean has(SecretFile file, String name) throws BadInput {
        return !file.get(name).equals(NONE);
    }

    private static String text(SecretFile file, String name) throws BadInput {
        return new String(file.bytes(name), UTF_8);
    }
}
