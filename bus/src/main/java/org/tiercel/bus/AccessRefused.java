package org.tiercel.bus;

import java.io.IOException;
import java.security.cert.CertificateException;
import org.tiercel.core.Words;

/** Kafka or ZooKeeper answers, but it or Tiercel does not accept the other. Trying again will not help. */
public final class AccessRefused extends IOException {
    private static final long serialVersionUID = 1L;

    /** @param reason with the setting to look at, and no full stop */
    public AccessRefused(String reason) {
        super(reason);
    }

    /** @param section of the settings: {@code kafka} or {@code zookeeper} */
    public static AccessRefused inHandshake(String section, Throwable failure) {
        String cause = Words.cause(failure);
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof CertificateException) {
                return new AccessRefused(
                        "its certificate is not trusted (%s). Check %s.tls.ca-file, and the names in the certificate"
                                .formatted(cause, section));
            }
        }
        return new AccessRefused(
                cause.contains("certificate")
                        ? "it wants a client certificate that it trusts (%s). Check %s.tls.cert"
                                .formatted(cause, section)
                        : "the TLS handshake failed (%s). Check the port and %s.tls".formatted(cause, section));
    }
}
