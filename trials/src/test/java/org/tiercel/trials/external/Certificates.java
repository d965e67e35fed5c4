package org.tiercel.trials.external;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.tiercel.trials.Tools;

/** Files from openssl: {@code NAME.crt}, {@code NAME.key}, and both in {@code NAME.pem}. */
final class Certificates {
    private Certificates() {}

    /** An authority {@code ca}, which signs {@code server}, {@code tiercel} and {@code spies}; and a {@code stranger}. */
    static void makeIn(Path folder) throws IOException, InterruptedException {
        make(folder, "ca", "-newkey rsa:2048");
        make(folder, "stranger", "-newkey rsa:2048");
        String signed = " -CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE";
        String curve = "-newkey ec -pkeyopt ec_paramgen_curve:P-256";
        make(folder, "server", curve + signed + " -addext subjectAltName=IP:127.0.0.1");
        make(folder, "tiercel", "-newkey rsa:2048" + signed);
        make(folder, "spies", curve + signed);
    }

    private static void make(Path folder, String name, String options) throws IOException, InterruptedException {
        String command = "openssl req -x509 -nodes -subj /CN=%1$s -keyout %1$s.key -out %1$s.crt %2$s";
        Tools.succeed(
                new ProcessBuilder(List.of(command.formatted(name, options).split(" ", -1)))
                        .directory(folder.toFile()));
        Files.writeString(
                folder.resolve(name + ".pem"),
                Files.readString(folder.resolve(name + ".key")) + Files.readString(folder.resolve(name + ".crt")));
    }
}
