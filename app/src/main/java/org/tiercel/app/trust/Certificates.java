package org.tiercel.app.trust;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.tiercel.bus.spy.Door;
import org.tiercel.bus.spy.Pem;
import org.tiercel.core.Words;

/** Makes the broker's key and certificate with Java's own keytool. */
final class Certificates {
    private static final String ALIAS = "broker";
    private static final String PASSWORD = "TIERCEL_STORE_PASSWORD";

    private Certificates() {}

    /**
     * Spies pin the certificate, and a host's clock may be anything, so it is valid from 1970 for a thousand years.
     *
     * @param scratch a folder that only its owner may read
     */
    static Door newDoor(String address, String bind, Path scratch) throws IOException, InterruptedException {
        Path store = scratch.resolve("." + UUID.randomUUID() + ".p12");
        String password = UUID.randomUUID().toString();
        var keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-J-XX:TieredStopAtLevel=1",
                        "-J-Duser.language=en",
                        "-genkeypair",
                        "-alias",
                        ALIAS,
                        "-keyalg",
                        "EC",
                        "-groupname",
                        "secp256r1",
                        "-dname",
                        "CN=tiercel",
                        "-startdate",
                        "1970/01/02",
                        "-validity",
                        "365000",
                        "-storetype",
                        "PKCS12",
                        "-keystore",
                        store.toString(),
                        "-storepass:env",
                        PASSWORD)
                .redirectErrorStream(true);
        keytool.environment().put(PASSWORD, password);
        try {
            run(keytool);
            var keys = KeyStore.getInstance(store.toFile(), password.toCharArray());
            return new Door(
                    address,
                    bind,
                    Pem.certificate(keys.getCertificate(ALIAS).getEncoded()),
                    Pem.privateKey(keys.getKey(ALIAS, password.toCharArray()).getEncoded()));
        } catch (IOException | GeneralSecurityException e) {
            throw new IOException("Cannot make the broker's certificate with keytool: " + Words.cause(e), e);
        } finally {
            Files.deleteIfExists(store);
        }
    }

    private static void run(ProcessBuilder command) throws IOException, InterruptedException {
        Process process = command.start();
        try {
            process.getOutputStream().close();
            if (!process.waitFor(1, TimeUnit.MINUTES)) {
                throw new IOException("it did not end within a minute");
            }
            if (process.exitValue() != 0) {
                throw new IOException(new String(process.getInputStream().readNBytes(500), UTF_8).strip());
            }
        } finally {
            process.destroyForcibly();
        }
    }
}
