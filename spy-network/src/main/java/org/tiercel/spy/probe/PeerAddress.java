package org.tiercel.spy.probe;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An address where a spy can be probed, as text. It may come from another spy, so no name is ever looked up. */
public final class PeerAddress {
    /** For one host. */
    public static final int MOST = 4;

    private static final String OCTET = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
    private static final Pattern FORM = Pattern.compile(
            "((?:" + OCTET + "\\.){3}" + OCTET + "|\\[\\p{XDigit}{0,4}:[\\p{XDigit}:.]{1,44}]):(\\d{1,5})");

    private PeerAddress() {}

    /** Any literal address with a port, wildcards and port 0 among them. */
    public static Optional<InetSocketAddress> literal(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
            return Optional.empty();
        }
        try {
            return Optional.of(new InetSocketAddress(
                    InetAddress.getAllByName(parts.group(1))[0], Integer.parseInt(parts.group(2))));
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }

    /** Only an address that names one host, whoever asks. */
    public static Optional<InetSocketAddress> parse(String text) {
        return literal(text)
                .filter(address -> address.getPort() != 0
                        && !address.getAddress().isAnyLocalAddress()
                        && !address.getAddress().isMulticastAddress()
                        && !address.getAddress().isLinkLocalAddress());
    }

    public static String text(InetAddress host, int port) {
        String literal = host.getHostAddress().replaceFirst("%.*", "");
        return (host instanceof Inet6Address ? "[" + literal + "]" : literal) + ":" + port;
    }
}
