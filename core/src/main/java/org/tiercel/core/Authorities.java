package org.tiercel.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Whom a TLS client trusts. */
public final class Authorities {
    private static final int MAX_FILE = 4 << 20;
    private static final Pattern PEM = Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----");

    private Authorities() {}

    /** @param caFile PEM certificates; null trusts Java's own authorities */
    public static SSLContext trusting(@Nullable Path caFile) throws IOException {
        try {
            var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(caFile == null ? null : authorities(caFile));
            var context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IOException("Cannot set up TLS: " + Words.cause(e));
        }
    }

    private static KeyStore authorities(Path file) throws IOException, GeneralSecurityException {
        var store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        var factory = CertificateFactory.getInstance("X.509");
        for (var pem = PEM.matcher(text(file)); pem.find(); ) {
            try {
                var certificate = factory.generateCertificate(
                        new ByteArrayInputStream(pem.group().getBytes(UTF_8)));
                store.setCertificateEntry("authority-" + store.size(), certificate);
            } catch (GeneralSecurityException e) {
                throw unusable(file, "has a damaged certificate, number " + (store.size() + 1));
            }
        }
        if (store.size() == 0) {
            throw unusable(file, "holds no PEM certificate");
        }
        return store;
    }

    private static String text(Path file) throws IOException {
        byte[] bytes;
        try (var in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_FILE + 1);
        } catch (NoSuchFileException e) {
            throw unusable(file, "does not exist");
        } catch (AccessDeniedException e) {
            throw unusable(file, "may not be read by this user");
        } catch (IOException e) {
            throw unusable(file, "cannot be read (" + Words.cause(e) + ")");
        }
        if (bytes.length > MAX_FILE) {
            throw unusable(file, "is larger than 4 MiB");
        }
        // PEM is ASCII, so without its zero bytes UTF-16 reads the same.
        return new String(bytes, StandardCharsets.ISO_8859_1).replace("\0", "");
    }

    private static IOException unusable(Path file, String cause) {
        return new IOException("The CA file " + Words.printable(file.toString()) + " " + cause);
    }
}
