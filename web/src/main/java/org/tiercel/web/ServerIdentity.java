package org.tiercel.web;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.Signature;
import javax.net.ssl.X509KeyManager;
import org.tiercel.core.Words;

/** The certificate and key that a server shows, as their files held them. */
record ServerIdentity(String cert, String key) {
    private static final int MAX_BYTES = 1 << 20;

    static ServerIdentity read(Access.Tls files) throws IOException {
        return new ServerIdentity(text(files.cert()), text(files.key()));
    }

    /** PEM is ASCII, so dropping all else also drops a byte order mark and the zeros of UTF-16. */
    private static String text(Path file) throws IOException {
        try (var in = Files.newInputStream(file)) {
            return new String(in.readNBytes(MAX_BYTES), StandardCharsets.ISO_8859_1).replaceAll("[^\\p{Print}\\n]", "");
        } catch (IOException e) {
            throw new IOException(Words.printable(file + " cannot be read"));
        }
    }

    /** Java would take a key that is not the certificate's, and then fail every handshake. */
    PemKeyCertOptions options(Vertx vertx, String setting) throws IOException {
        var options = new PemKeyCertOptions().setCertValue(Buffer.buffer(cert)).setKeyValue(Buffer.buffer(key));
        boolean paired;
        try {
            var keys = (X509KeyManager) options.getKeyManagerFactory(vertx).getKeyManagers()[0];
            String alias = requireNonNullElse(
                    keys.chooseServerAlias("RSA", null, null),
                    String.valueOf(keys.chooseServerAlias("EC", null, null)));
            PrivateKey own = keys.getPrivateKey(alias);
            var signature =
                    Signature.getInstance(own.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
            signature.initSign(own);
            byte[] proof = signature.sign();
            signature.initVerify(keys.getCertificateChain(alias)[0].getPublicKey());
            paired = signature.verify(proof);
        } catch (Exception e) {
            throw new IOException(setting + " needs a PEM certificate and its unencrypted RSA or EC key: "
                    + Words.shorten(Words.cause(e), 120));
        }
        if (!paired) {
            throw new IOException("%1$s.key is not the key of the first certificate in %1$s.cert".formatted(setting));
        }
        return options;
    }

    @Override
    public String toString() {
        return "a certificate and its key";
    }
}
