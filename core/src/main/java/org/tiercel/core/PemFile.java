package org.tiercel.core;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** The certificates and the key in a PEM file. Each error is a sentence with no full stop, and repeats nothing of it. */
public final class PemFile {
    private static final int MAX_BYTES = 4 << 20;

    private final String name;
    private final String text;

    private PemFile(String name, String text) {
        this.name = name;
        this.text = text;
    }

    /** @param kind what errors call it, such as {@code CA file} */
    public static PemFile read(String kind, Path file) throws IOException {
        String name = "The " + kind + " " + Words.printable(file.toString());
        byte[] bytes;
        try (var in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        } catch (NoSuchFileException e) {
            throw new IOException(name + " does not exist");
        } catch (AccessDeniedException e) {
            throw new IOException(name + " may not be read by this user");
        } catch (IOException e) {
            throw new IOException(name + " cannot be read (" + Words.cause(e) + ")");
        }
        if (bytes.length > MAX_BYTES) {
            throw new IOException(name + " is larger than 4 MiB");
        }
        // PEM is ASCII, so without its zero bytes UTF-16 reads the same.
        return new PemFile(name, new String(bytes, StandardCharsets.ISO_8859_1).replace("\0", ""));
    }

    /** At least one. */
    public List<Certificate> certificates() throws IOException {
        var certificates = new ArrayList<Certificate>();
        for (String block : blocks("CERTIFICATE")) {
            try {
                certificates.add(CertificateFactory.getInstance("X.509")
                        .generateCertificate(
                                new ByteArrayInputStream(Base64.getMimeDecoder().decode(block))));
            } catch (GeneralSecurityException | IllegalArgumentException e) {
                throw new IOException(name + " has a damaged certificate, number " + (certificates.size() + 1));
            }
        }
        if (certificates.isEmpty()) {
            throw new IOException(name + " holds no PEM certificate");
        }
        return certificates;
    }

    public PrivateKey keyOf(Certificate certificate) throws IOException {
        List<String> keys = blocks("PRIVATE KEY");
        if (keys.isEmpty()) {
            throw new IOException(name + " holds no unencrypted PKCS #8 key, such as \"openssl pkey\" writes");
        }
        String algorithm = certificate.getPublicKey().getAlgorithm();
        try {
            PrivateKey key = KeyFactory.getInstance(algorithm)
                    .generatePrivate(
                            new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(keys.get(0))));
            var signature = Signature.getInstance(algorithm.equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature.initVerify(certificate.getPublicKey());
            if (signature.verify(signed)) {
                return key;
            }
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            // As unusable as one that signs wrongly.
        }
        throw new IOException(name + " holds a key that is not the certificate's, or is neither RSA nor EC");
    }

    private List<String> blocks(String label) {
        return Pattern.compile("-----BEGIN " + label + "-----([^-]+)-----END " + label + "-----")
                .matcher(text)
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
