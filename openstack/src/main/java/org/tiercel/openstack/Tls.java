package org.tiercel.openstack;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Authorities;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.openstack.yaml.TextFile;
import org.tiercel.openstack.yaml.YamlTree;

/** Whom to trust, and what to show: the options cacert, verify, insecure, cert and key. */
final class Tls {
    private Tls() {}

    /** Empty where the JDK's defaults do. */
    static Optional<SSLContext> from(Options options, Map<String, String> environment) throws BadInput {
        boolean verify = flag(options, "verify", true) && !flag(options, "insecure", false);
        if (verify && options.first("cacert", "cert").isEmpty()) {
            return Optional.empty();
        }
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    options.get("cert") == null ? null : identity(options, environment),
                    verify ? authorities(options, environment) : new TrustManager[] {new TrustAnyone()},
                    null);
            return Optional.of(context);
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw new BadInput("cacert, cert or key holds a certificate or key that cannot be used: " + Words.cause(e));
        }
    }

    private static boolean flag(Options options, String key, boolean otherwise) throws BadInput {
        String text = options.get(key);
        if (text == null) {
            return otherwise;
        }
        return YamlTree.flag(text)
                .or(() -> text.matches("[01]") ? Optional.of(text.equals("1")) : Optional.empty())
                .orElseThrow(() -> new BadInput(options.place(key) + " must be true or false."));
    }

    private static TrustManager @Nullable [] authorities(Options options, Map<String, String> environment)
            throws BadInput, GeneralSecurityException, IOException {
        if (options.get("cacert") == null) {
            return null;
        }
        return Authorities.trustManagers(certificates(options, "cacert", environment));
    }

    private static KeyManager[] identity(Options options, Map<String, String> environment)
            throws BadInput, GeneralSecurityException, IOException {
        List<Certificate> chain = certificates(options, "cert", environment);
        String option = options.get("key") == null ? "cert" : "key";
        List<byte[]> keys = blocks(options, option, "PRIVATE KEY", environment);
        if (keys.isEmpty()) {
            throw new BadInput(options.place(option)
                    + " names a file with no unencrypted PKCS #8 key. Make one with: openssl pkcs8 -topk8 -nocrypt");
        }
        PrivateKey key = KeyFactory.getInstance(chain.get(0).getPublicKey().getAlgorithm())
                .generatePrivate(new PKCS8EncodedKeySpec(keys.get(0)));
        return Authorities.keyManagers(key, chain);
    }

    private static List<Certificate> certificates(Options options, String option, Map<String, String> environment)
            throws BadInput, GeneralSecurityException {
        var certificates = new ArrayList<Certificate>();
        for (byte[] block : blocks(options, option, "CERTIFICATE", environment)) {
            certificates.add(
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(block)));
        }
        if (certificates.isEmpty()) {
            throw new BadInput(options.place(option) + " names a file with no PEM certificate.");
        }
        return certificates;
    }

    private static List<byte[]> blocks(Options options, String option, String label, Map<String, String> environment)
            throws BadInput {
        String pem;
        try {
            pem = TextFile.read(CloudFiles.path(requireNonNull(options.get(option)), environment));
        } catch (BadInput e) {
            throw new BadInput(options.place(option) + ": " + e.getMessage());
        }
        return Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END")
                .matcher(pem)
                .results()
                .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
                .toList();
    }

    /** For {@code verify: false}. The JDK leaves the check of the host's name to an extended manager, too. */
    private static final class TrustAnyone extends X509ExtendedTrustManager {
        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
