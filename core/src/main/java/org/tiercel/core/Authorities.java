package org.tiercel.core;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Whom a TLS client trusts. */
public final class Authorities {
    private Authorities() {}

    /** @param caFile PEM certificates; null trusts Java's own authorities */
    public static SSLContext trusting(@Nullable Path caFile) throws IOException {
        return trusting(caFile, null);
    }

    /** @param identity a PEM file with the client's certificate, its chain and its key */
    public static SSLContext trusting(@Nullable Path caFile, @Nullable Path identity) throws IOException {
        try {
            var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(caFile == null ? null : authorities(caFile));
            var context = SSLContext.getInstance("TLS");
            context.init(identity == null ? null : showing(identity), trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IOException("Cannot set up TLS: " + Words.cause(e));
        }
    }

    private static KeyStore authorities(Path file) throws IOException, GeneralSecurityException {
        var store = emptyStore();
        for (Certificate certificate : PemFile.read("CA file", file).certificates()) {
            store.setCertificateEntry("authority-" + store.size(), certificate);
        }
        return store;
    }

    private static KeyManager[] showing(Path identity) throws IOException, GeneralSecurityException {
        var file = PemFile.read("file", identity);
        var chain = file.certificates().toArray(Certificate[]::new);
        var store = emptyStore();
        store.setKeyEntry("client", file.keyOf(chain[0]), new char[0], chain);
        var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, new char[0]);
        return keys.getKeyManagers();
    }

    private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
        var store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        return store;
    }
}
