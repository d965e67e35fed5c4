package org.tiercel.oslo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.HostPort;
import org.tiercel.core.Words;

/**
 * A {@code transport_url}, read as oslo.messaging reads it: {@code
 * rabbit://user:password@host:port[,user:password@host:port]/vhost?ssl=true}. Nothing here shows a password.
 *
 * @param hosts at least one
 * @param caFile the URL's {@code ssl_ca_file}
 */
public record TransportUrl(
        List<Host> hosts,
        String virtualHost,
        boolean tls,
        @Nullable Path caFile) {
    private static final Pattern SHAPE = Pattern.compile(
            "(?<scheme>[a-zA-Z][a-zA-Z0-9+.-]*)://(?<hosts>[^/?#]*+)(?<rest>/?+(?<path>[^?#]*+)\\??+(?<query>[^#]*+).*)");
    private static final Pattern ADDRESS =
            Pattern.compile("(?:\\[(?<ipv6>[\\w:.%-]+)]|(?<name>[\\w.-]*))(?::(?<port>.*))?");
    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");
    private static final int MAX_LENGTH = 8192;
    private static final String ESCAPE_THEM =
            "In a password, write / as %2F, ? as %3F, # as %23, @ as %40 and a comma as %2C.";

    // oslo.messaging keeps this port under TLS too.
    private static final int DEFAULT_PORT = 5672;
    private static final String DEFAULT_HOST = "localhost";
    private static final String GUEST = "guest";

    public record Host(String name, int port, String user, String password) {
        /** {@code host:port}. */
        public String address() {
            return HostPort.of(name, port);
        }

        @Override
        public String toString() {
            return Words.printable(user) + ":***@" + address();
        }
    }

    public TransportUrl {
        hosts = List.copyOf(hosts);
    }

    /** @throws BadInput which quotes nothing from the text: in a malformed URL, any part may be the password */
    public static TransportUrl parse(String text) throws BadInput {
        if (text.length() > MAX_LENGTH) {
            throw refusal("is longer than " + MAX_LENGTH + " characters.");
        }
        var url = SHAPE.matcher(text.strip());
        if (!url.matches()) {
            throw refusal("does not have the form rabbit://user:password@host:5672/vhost.");
        }
        if (!Set.of("rabbit", "kombu").contains(url.group("scheme").toLowerCase(Locale.ROOT))) {
            throw refusal("must begin with rabbit://. For TLS, end it with ?ssl=true.");
        }
        if (url.group("rest").contains("@")) {
            throw refusal("has an @ after its hosts. " + ESCAPE_THEM);
        }
        var options = options(url.group("query"));
        if (options.containsKey("ssl_cert_file") || options.containsKey("ssl_key_file")) {
            throw refusal("names a client certificate, which Tiercel cannot present. "
                    + "Remove ssl_cert_file and ssl_key_file, and log in with a password.");
        }
        String virtualHost = unescape(url.group("path"));
        return new TransportUrl(
                hosts(url.group("hosts")),
                virtualHost.isEmpty() ? "/" : virtualHost,
                tls(options.getOrDefault("ssl", "false")),
                caFile(options.get("ssl_ca_file")));
    }

    /** {@code host:port/vhost} of the first host; the default virtual host is a bare slash. */
    public String name() {
        return hosts.get(0).address() + path();
    }

    @Override
    public String toString() {
        return hosts.stream().map(Host::toString).collect(Collectors.joining(",", "rabbit://", path()))
                + (tls ? "?ssl=true" : "");
    }

    private String path() {
        return virtualHost.equals("/") ? "/" : "/" + Words.printable(virtualHost);
    }

    private static List<Host> hosts(String text) throws BadInput {
        var entries =
                Stream.of(text.split(",", -1)).filter(entry -> !entry.isEmpty()).toList();
        var hosts = new ArrayList<Host>();
        for (int i = 0; i < entries.size(); i++) {
            // A bare comma in a password would make a host of the password's first part.
            if (i > 0
                    && entries.get(i).contains("@")
                    && !(hasPassword(entries.get(i - 1)) && hasPassword(entries.get(i)))) {
                throw refusal("gives a user and password for only some of its hosts. " + ESCAPE_THEM);
            }
            hosts.add(host(entries.get(i), i + 1));
        }
        return hosts.isEmpty() ? List.of(new Host(DEFAULT_HOST, DEFAULT_PORT, GUEST, GUEST)) : hosts;
    }

    private static boolean hasPassword(String entry) {
        int colon = entry.indexOf(':');
        return colon >= 0 && colon < entry.lastIndexOf('@');
    }

    private static Host host(String entry, int number) throws BadInput {
        int at = entry.lastIndexOf('@');
        var address = ADDRESS.matcher(entry.substring(at + 1));
        if (!address.matches()) {
            throw refusal(
                    "has neither a name nor an address as host " + number + ". Write IPv6 as [2001:db8::1]:5672.");
        }
        String[] login = entry.substring(0, Math.max(at, 0)).split(":", 2);
        return new Host(
                orElse(address.group("ipv6"), orElse(address.group("name"), DEFAULT_HOST)),
                port(orElse(address.group("port"), String.valueOf(DEFAULT_PORT)), number),
                orElse(unescape(login[0]), GUEST),
                login.length == 2 ? orElse(unescape(login[1]), GUEST) : GUEST);
    }

    private static int port(String text, int host) throws BadInput {
        int port = text.matches("[0-9]{1,5}") ? Integer.parseInt(text) : 0;
        if (port < 1 || port > 65_535) {
            throw refusal("has a port for host " + host + " that is not a number from 1 to 65535.");
        }
        return port;
    }

    /** Any of oslo's {@code [oslo_messaging_rabbit]} options may stand here. Most concern only oslo's own client. */
    private static Map<String, String> options(String query) {
        var options = new HashMap<String, String>();
        for (String option : query.replace('+', ' ').split("&", -1)) {
            String[] sides = option.split("=", 2);
            if (sides.length == 2 && !sides[1].isEmpty()) {
                options.merge(unescape(sides[0]), unescape(sides[1]), (first, second) -> first + "," + second);
            }
        }
        return options;
    }

    private static boolean tls(String value) throws BadInput {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "true", "1", "on", "yes" -> true;
            case "false", "0", "off", "no" -> false;
            default -> throw refusal("has an ssl option that is neither true nor false.");
        };
    }

    private static @Nullable Path caFile(@Nullable String value) throws BadInput {
        try {
            return value == null ? null : Path.of(value);
        } catch (InvalidPathException e) {
            throw refusal("has an ssl_ca_file that is not a path.");
        }
    }

    /** As Python's {@code unquote}: a plus stays a plus, and so does a percent sign that begins no escape. */
    private static String unescape(String text) {
        return ESCAPES.matcher(text)
                .replaceAll(run -> Matcher.quoteReplacement(
                        new String(HexFormat.of().withPrefix("%").parseHex(run.group()), UTF_8)));
    }

    private static String orElse(@Nullable String text, String fallback) {
        return text == null || text.isEmpty() ? fallback : text;
    }

    private static BadInput refusal(String cause) {
        return new BadInput("The transport URL " + cause);
    }
}
