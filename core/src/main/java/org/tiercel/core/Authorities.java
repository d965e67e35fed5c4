package org.tiercel.core;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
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
            var trust = caFile == null
                    ? trustManagersOf(null)
                    : trustManagers(PemFile.read("CA file", caFile).certificates());
            var context = SSLContext.getInstance("TLS");
            context.init(identity == null ? null : showing(identity), trust, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IOException("Cannot set up TLS: " + Words.cause(e));
        }
    }

    /** They trust these authorities, and no others. */
    public static TrustManager[] trustManagers(List<Certificate> authorities)
            throws IOException, GeneralSecurityException {
        var store = emptyStore();
        for (Certificate certificate : authorities) {
            store.setCertificateEntry("authority-" + store.size(), certificate);
        }
        return trustManagersOf(store);
    }

    private static TrustManager[] trustManagersOf(@Nullable KeyStore store) throws GeneralSecurityException {
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        return trust.getTrustManagers();
    }

    private static KeyManager[] showing(Path identity) throws IOException, GeneralSecurityException {
        var file = PemFile.read("file", identity);
        var chain = file.certificates();
        return keyManagers(file.keyOf(chain.get(0)), chain);
    }

    /** @param chain the key's own certificate first */
    public static KeyManager[] keyManagers(PrivateKey key, List<Certificate> chain)
            throws IOException, GeneralSecurityException {
        var store = emptyStore();
        store.setKeyEntry("client", key, new char[0], chain.toArray(Certificate[]::new));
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
