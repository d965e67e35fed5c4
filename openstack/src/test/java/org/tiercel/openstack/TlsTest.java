package org.tiercel.openstack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest extends CloudFixture {
    @TempDir
    static Path folder;

    private static String certificate;
    private static String key;

    @BeforeAll
    static void makeACertificate() throws Exception {
        Path file = folder.resolve("keys.p12");
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", file.toString()));
        command.addAll(List.of(
                "-genkeypair -alias a -keyalg EC -storepass changeit -dname CN=mock -ext san=ip:127.0.0.1".split(" ")));
        Process keytool = new ProcessBuilder(command).start();
        assertThat(keytool.waitFor(1, TimeUnit.MINUTES)).isTrue();
        char[] password = "changeit".toCharArray();
        KeyStore store = KeyStore.getInstance(file.toFile(), password);
        certificate = pem("CERTIFICATE", store.getCertificate("a").getEncoded());
        key = pem("PRIVATE KEY", store.getKey("a", password).getEncoded());
    }

    @Test
    void trustsOnlyWhatItIsToldTo() throws Exception {
        try (MockCloud secure = secure(false)) {
            assertThat(failure(() -> client(secure.config()).describe("compute")))
                    .hasMessageContaining("certificate is not trusted")
                    .hasMessageContaining("cacert");
            assertThat(secure.seen).isEmpty();

            assertThat(client(secure.config("OS_CACERT", certificate)).describe("compute"))
                    .startsWith("Nova at https");
        }
    }

    @Test
    void checksTheHostsNameUnlessToldNotTo() throws Exception {
        try (MockCloud secure = secure(false)) {
            String otherName = secure.url().replace("127.0.0.1", "localhost") + "/identity";

            assertThat(failure(() -> client(secure.config("OS_AUTH_URL", otherName, "OS_CACERT", certificate))
                            .describe("identity")))
                    .hasMessageContaining("certificate is not trusted");
            assertThat(client(secure.config("OS_AUTH_URL", otherName, "OS_VERIFY", "False"))
                            .describe("identity"))
                    .startsWith("Keystone v3.14");
        }
    }

    @Test
    void showsAClientCertificate() throws Exception {
        try (MockCloud secure = secure(true)) {
            assertThat(failure(() ->
                            client(secure.config("OS_CACERT", certificate)).describe("compute")))
                    .hasMessageStartingWith("Keystone at");
            assertThat(client(secure.config("OS_CACERT", certificate, "OS_CERT", certificate, "OS_KEY", key))
                            .describe("compute"))
                    .startsWith("Nova at https");
        }
    }

    @Test
    void namesAFileThatIsNotWhatItShouldBe() {
        assertThatThrownBy(() -> mock.config("OS_CACERT", key))
                .hasMessageEndingWith("OS_CACERT names a file with no PEM certificate.");
        assertThatThrownBy(() -> mock.config("OS_CERT", certificate)).hasMessageContaining("PKCS #8");
    }

    private MockCloud secure(boolean asksForCertificate) throws Exception {
        var context = mock.config("OS_CACERT", certificate, "OS_CERT", certificate, "OS_KEY", key)
                .tls()
                .orElseThrow();
        return MockCloud.secure(new HttpsConfigurator(context) {
            @Override
            public void configure(HttpsParameters connection) {
                SSLParameters parameters = context.getDefaultSSLParameters();
                parameters.setNeedClientAuth(asksForCertificate);
                connection.setSSLParameters(parameters);
            }
        });
    }

    private static String pem(String label, byte[] bytes) throws IOException {
        String text = "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                .formatted(label, Base64.getMimeEncoder().encodeToString(bytes), label);
        return Files.writeString(folder.resolve(label + ".pem"), text).toString();
    }
}
