package org.tiercel.app.trust;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.tiercel.core.BadInput;

/** Checks the addresses that are given for the door. It asks no DNS. */
final class DoorAddress {
    private static final Pattern ADDRESS =
            Pattern.compile("(\\[[\\p{XDigit}.]*:[\\p{XDigit}:.]*]|[A-Za-z0-9][\\w.-]{0,252}):([0-9]{1,5})");
    private static final Pattern IP_V4 = Pattern.compile("((25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)(\\.(?!$)|$)){4}");

    private DoorAddress() {}

    static void checkListen(String text) throws BadInput {
        if (literal("--listen", text).filter(InetAddress::isAnyLocalAddress).isPresent()) {
            throw new BadInput("--listen is the address that spies connect to, so it cannot be " + text
                    + ". Give this machine's address, and add --bind " + text + " to listen on every interface.");
        }
    }

    static void checkBind(String text) throws BadInput {
        literal("--bind", text);
    }

    /** Empty for a name. */
    private static Optional<InetAddress> literal(String option, String text) throws BadInput {
        var refusal = new BadInput(option + " must be an address and a port from 1 to 65535, as in 192.0.2.10:9476.");
        var parts = ADDRESS.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) < 1 || Integer.parseInt(parts.group(2)) > 65_535) {
            throw refusal;
        }
        String host = parts.group(1);
        if (!host.startsWith("[") && !IP_V4.matcher(host).matches()) {
            if (host.matches("[0-9.]+")) {
                throw refusal;
            }
            return Optional.empty();
        }
        try {
            return Stream.of(InetAddress.getAllByName(host)).findFirst();
        } catch (UnknownHostException e) {
            throw refusal;
        }
    }
}
