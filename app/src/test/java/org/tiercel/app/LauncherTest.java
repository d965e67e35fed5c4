package org.tiercel.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The script {@code ./tiercel}, in a small checkout whose java and mvn only tell how they were called. */
class LauncherTest {
    private Path checkout;
    private Path caller;
    private Path javaHome;
    private Path builds;
    private final Map<String, String> variables = new HashMap<>();

    private record Run(int status, long pid, List<String> out, String err) {}

    @BeforeEach
    void checkOut(@TempDir Path temporary) throws IOException {
        var folder = temporary.toRealPath();
        checkout = folder.resolve("a checkout");
        caller = Files.createDirectory(folder.resolve("caller"));
        javaHome = folder.resolve("jdk");
        builds = folder.resolve("builds");
        for (String file : List.of("pom.xml", "core/pom.xml", "core/src/main/A.java", "core/src/test/ATest.java")) {
            write(checkout.resolve(file), "");
        }
        write(checkout.resolve("tiercel"), Files.readString(Path.of(System.getProperty("tiercel.root"), "tiercel")));
        Files.createSymbolicLink(caller.resolve("link"), Path.of("../a checkout/tiercel"));
        write(javaHome.resolve("release"), "JAVA_VERSION=\"17.0.2\"");
        write(javaHome.resolve("bin/java"), "#!/bin/sh\nprintf '%s\\n' $$ \"$(pwd -P)\" \"$@\"\nexit 3");
        write(folder.resolve("bin/mvn"), """
                #!/bin/sh
                echo chatter
                [ -z "$BROKEN" ] || exit 1
                echo built >> '%s'
                mkdir -p app/target/lib && touch app/target/tiercel.jar
                """.formatted(builds));
        variables.put("JAVA_HOME", javaHome.toString());
        variables.put("PATH", folder.resolve("bin") + ":/usr/bin:/bin");
    }

    @Test
    void becomesJavaInTheCallersFolder() throws Exception {
        variables.put("TIERCEL_JAVA_OPTS", "-Xmx4g  -Dall=*");

        var run = launch("run", "two words", "");

        assertThat(run.status()).isEqualTo(3);
        assertThat(run.out())
                .startsWith(String.valueOf(run.pid()), caller.toString())
                .contains("-XX:+ExitOnOutOfMemoryError")
                .endsWith("-Xmx4g", "-Dall=*", "-jar", checkout + "/app/target/tiercel.jar", "run", "two words", "");
        assertThat(run.err()).contains("building", "chatter");
    }

    @Test
    void buildsOnlyWhenAMainSourceIsNewerThanTheBuild() throws Exception {
        launch();
        ageTheCheckout();
        write(checkout.resolve("core/src/test/ATest.java"), "edited");
        assertThat(launch().err()).isEmpty();
        assertThat(Files.readAllLines(builds)).hasSize(1);

        for (String file : List.of("core/src/main/A.java", "core/pom.xml", "pom.xml")) {
            ageTheCheckout();
            write(checkout.resolve(file), "edited");
            launch();
        }
        ageTheCheckout();
        Files.delete(checkout.resolve("core/src/main/A.java"));
        launch();

        assertThat(Files.readAllLines(builds)).hasSize(5);
    }

    @Test
    void aSpyGetsOnlyItsOwnJarsUnlessAnOlderBuildLeftOthers() throws Exception {
        String names = "core bus openstack spy-network kafka-clients jackson-core jackson-databind jackson-annotations"
                + " jna picocli snakeyaml slf4j-api log4j-api log4j-slf4j2-impl log4j-jpl vertx-core";
        for (String name : names.split(" ", -1)) {
            write(checkout.resolve("app/target/lib/" + name + "-1.0.jar"), "");
        }
        Files.createDirectory(checkout.resolve("app/target/classes"));

        assertThat(String.join(" ", launch("spy").out()))
                .contains("/lib/jna-1.0.jar")
                .doesNotContain("vertx")
                .endsWith("org.tiercel.app.Main spy");

        write(checkout.resolve("app/target/lib/jna-0.9.jar"), "");
        assertThat(launch("spy").out()).endsWith("-jar", checkout + "/app/target/tiercel.jar", "spy");
    }

    @Test
    void aFailedBuildRunsNothing() throws Exception {
        variables.put("BROKEN", "yes");

        assertRefused("the build failed");
    }

    @Test
    void anOldOrMissingJavaIsNamed() throws Exception {
        write(javaHome.resolve("release"), "JAVA_VERSION=\"1.8.0_392\"");
        assertRefused("is Java 8");

        Files.delete(javaHome.resolve("bin/java"));
        assertRefused("has no bin/java");
    }

    @Test
    void aMissingMavenIsNamed() throws Exception {
        var tools = Files.createDirectory(caller.resolve("tools"));
        for (String tool : List.of("bash", "dirname", "readlink")) {
            write(tools.resolve(tool), "#!/bin/sh\nexec \"$(command -pv " + tool + ")\" \"$@\"");
        }
        variables.put("PATH", tools.toString());

        assertRefused("needs Maven");
    }

    private void assertRefused(String explanation) throws Exception {
        var run = launch();
        assertThat(run.err()).contains(explanation);
        assertThat(run.out()).isEmpty();
        assertThat(run.status()).isEqualTo(2);
    }

    private Run launch(String... arguments) throws Exception {
        var out = caller.resolve("out");
        var err = caller.resolve("err");
        var builder = new ProcessBuilder(caller.resolve("link").toString())
                .directory(caller.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.command().addAll(List.of(arguments));
        builder.environment().clear();
        builder.environment().putAll(variables);
        var process = builder.start().onExit().get(1, TimeUnit.MINUTES);
        return new Run(process.exitValue(), process.pid(), Files.readAllLines(out), Files.readString(err));
    }

    private void ageTheCheckout() throws IOException {
        try (var files = Files.walk(checkout)) {
            for (var file : files.toList()) {
                Files.setLastModifiedTime(file, FileTime.from(Instant.parse("2020-01-01T00:00:00Z")));
            }
        }
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.setPosixFilePermissions(Files.writeString(file, text), PosixFilePermissions.fromString("rwx------"));
    }
}
