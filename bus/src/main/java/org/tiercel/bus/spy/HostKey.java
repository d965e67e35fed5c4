package org.tiercel.bus.spy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Wire;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Report;

/**
 * The secret that Tiercel shares with one host's spy, and with no other. A sealed message is an HMAC-SHA256 and then
 * the stored form of the record. The HMAC covers the direction too, so a report can never pass for an order.
 */
public final class HostKey {
    /** Of a secret, in bytes. */
    static final int LENGTH = 32;

    private static final String ALGORITHM = "HmacSHA256";
    private static final int SEAL = 32;

    /** To make one costs as much as to seal a heartbeat. */
    private static final ThreadLocal<@Nullable Mac> MACS = new ThreadLocal<>();

    private static final Wire<Report> REPORT = new Wire<>(Report.class);
    private static final Wire<Order> ORDER = new Wire<>(Order.class);

    private final String host;
    private final byte[] secret;

    public HostKey(String host, byte[] secret) {
        this.host = host;
        this.secret = secret.clone();
    }

    public String host() {
        return host;
    }

    public byte[] secret() {
        return secret.clone();
    }

    /** For the host's login at the broker. The key cannot be worked out from it. */
    public String password() {
        return HexFormat.of().formatHex(hmac(secret, "login", new byte[0]));
    }

    public byte[] seal(Report report) {
        return seal("report", REPORT.write(report));
    }

    public byte[] seal(Order order) {
        return seal("order", ORDER.write(order));
    }

    /** Empty unless this key sealed it, and it speaks for this key's host. */
    public Optional<Report> openReport(byte[] sealed) {
        return open("report", REPORT, sealed).filter(report -> host.equals(report.host()));
    }

    /** Empty unless this key sealed it, and it is meant for this key's host. */
    public Optional<Order> openOrder(byte[] sealed) {
        return open("order", ORDER, sealed).filter(order -> host.equals(order.host()));
    }

    private byte[] seal(String direction, byte[] body) {
        byte[] sealed = Arrays.copyOf(hmac(secret, direction, body), SEAL + body.length);
        System.arraycopy(body, 0, sealed, SEAL, body.length);
        return sealed;
    }

    private <T> Optional<T> open(String direction, Wire<T> wire, byte[] sealed) {
        if (sealed.length <= SEAL) {
            return Optional.empty();
        }
        byte[] body = Arrays.copyOfRange(sealed, SEAL, sealed.length);
        if (!MessageDigest.isEqual(hmac(secret, direction, body), Arrays.copyOf(sealed, SEAL))) {
            return Optional.empty();
        }
        try {
            return Optional.of(wire.read(body));
        } catch (SerializationException e) {
            return Optional.empty();
        }
    }

    /** @param purpose keeps apart the things that are made from one secret */
    static byte[] hmac(byte[] secret, String purpose, byte[] body) {
        try {
            var mac = MACS.get();
            if (mac == null) {
                mac = Mac.getInstance(ALGORITHM);
                MACS.set(mac);
            }
            mac.init(new SecretKeySpec(secret, ALGORITHM));
            mac.update((purpose + "\n").getBytes(UTF_8));
            return mac.doFinal(body);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java has " + ALGORITHM, e);
        }
    }

    @Override
    public String toString() {
        return "HostKey[" + host + "]";
    }
}
