package org.tiercel.bus.spy;

import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import org.tiercel.core.BadInput;

/** Certificates and keys as Kafka takes them, and as Tiercel's files hold them: on one line. */
public final class Pem {
    private Pem() {}

    public static String certificate(byte[] der) {
        return of("CERTIFICATE", der);
    }

    public static String privateKey(byte[] pkcs8) {
        return of("PRIVATE KEY", pkcs8);
    }

    private static String of(String label, byte[] der) {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
    }

    static String oneLine(String pem) {
        return pem.replaceAll("-----[A-Z ]+-----|\\s", "");
    }

    static String certificateIn(SecretFile file) throws BadInput {
        byte[] der = file.bytes("certificate");
        try {
            CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der));
        } catch (CertificateException e) {
            throw file.damaged("certificate");
        }
        return certificate(der);
    }
}
