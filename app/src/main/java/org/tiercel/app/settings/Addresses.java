package org.tiercel.app.settings;

import static java.util.Objects.requireNonNullElse;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.tiercel.core.BadInput;

/** Parsers of hosts, ports and URLs. None asks DNS, and none repeats its input, which may hold a password. */
final class Addresses {
    private static final int LAST_PORT = 65_535;
    private static final Pattern ADDRESS =
            Pattern.compile("(?<host>\\[[\\p{XDigit}.]*:[\\p{XDigit}:.]*]|[\\w.-]+)(?::(?<port>\\d{1,5}))?");
    private static final Pattern IPV4 = Pattern.compile("((25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)(\\.(?!$)|$)){4}");

    private Addresses() {}

    static InetSocketAddress listen(String text) throws BadInput {
        Matcher address = ADDRESS.matcher(text);
        if (!address.matches()
                || address.group("port") == null
                || Integer.parseInt(address.group("port")) > LAST_PORT) {
            throw new BadInput("must be an address and a port from 0 to 65535, as in 127.0.0.1:9474.");
        }
        InetAddress host = literal(address.group("host"))
                .orElseThrow(() ->
                        new BadInput("must have an IP address, not a name, as in 127.0.0.1:9474 or 0.0.0.0:9474."));
        return new InetSocketAddress(host, Integer.parseInt(address.group("port")));
    }

    static String kafka(String text) throws BadInput {
        // Kafka's clients allow, and ignore, a listener's name before the host.
        return servers(text.replaceAll("(?i)\\bPLAINTEXT://", ""), true, "kafka-1:9092,kafka-2:9092");
    }

    static String zookeeper(String text) throws BadInput {
        int slash = text.contains("/") ? text.indexOf('/') : text.length();
        String servers = servers(text.substring(0, slash), false, "zk-1:2181,zk-2:2181/tiercel");
        String root = text.substring(slash).replaceFirst("/$", "");
        if (!root.matches("[\\w./-]*")
                || Pattern.compile("/\\.{0,2}(/|$)").matcher(root).find()) {
            throw new BadInput("must end in a plain path, if in any, as in zk-1:2181/tiercel.");
        }
        return servers + root;
    }

    static URI webhook(String text) throws BadInput {
        URI url;
        try {
            url = new URI(text);
        } catch (URISyntaxException e) {
            throw new BadInput("is not a URL. Escape any space or other special character, as in %20.");
        }
        if (url.getRawAuthority() != null && url.getRawAuthority().contains("@")) {
            throw new BadInput(
                    "must not hold a user or password. The receiver can check the signature, or an authorization.");
        }
        String scheme = requireNonNullElse(url.getScheme(), "").toLowerCase(Locale.ROOT);
        if (!scheme.matches("https?") || url.getHost() == null || url.getPort() == 0 || url.getPort() > LAST_PORT) {
            throw new BadInput(
                    "must be an http or https URL with a valid host and port, as in https://example.org/hook.");
        }
        return URI.create(scheme + text.substring(scheme.length()));
    }

    /** As a browser writes an origin. */
    static URI origin(String text) throws BadInput {
        Matcher url = Pattern.compile("(https?)://([^/]+)/?").matcher(text.toLowerCase(Locale.ROOT));
        if (!url.matches() || !ADDRESS.matcher(url.group(2)).matches()) {
            throw new BadInput("must be an http or https URL with no path, as in https://tiercel.example.org.");
        }
        String usualPort = url.group(1).equals("https") ? ":443$" : ":80$";
        return webhook(url.group(1) + "://" + url.group(2).replaceFirst(usualPort, ""));
    }

    private static String servers(String text, boolean needsPort, String example) throws BadInput {
        List<String> servers = Stream.of(text.split(",", -1)).map(String::strip).toList();
        for (String server : servers) {
            Matcher address = ADDRESS.matcher(server);
            if (!address.matches() || (address.group("port") == null ? needsPort : !isPort(address.group("port")))) {
                throw new BadInput("must list hosts and ports, as in " + example + ".");
            }
        }
        return String.join(",", servers);
    }

    private static boolean isPort(String digits) {
        int port = Integer.parseInt(digits);
        return port >= 1 && port <= LAST_PORT;
    }

    private static Optional<InetAddress> literal(String host) {
        String literal = host.equalsIgnoreCase("localhost") ? "127.0.0.1" : host;
        if (!literal.startsWith("[") && !IPV4.matcher(literal).matches()) {
            return Optional.empty();
        }
        try {
            return Stream.of(InetAddress.getAllByName(literal)).findFirst();

        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }
}
