package org.tiercel.trials;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What people install, run from where they would put it. */
class PackagesTest {
    @TempDir
    static Path folder;

    private static Path dist;

    @BeforeAll
    static void build() throws Exception {
        dist = folder.resolve("dist");
        run(Tools.ROOT.resolve("packaging/build"), dist);
    }

    private static String run(Object... command) throws Exception {
        return Tools.succeed(
                new ProcessBuilder(Stream.of(command).map(String::valueOf).toList()).directory(folder.toFile()));
    }

    private static Path file(String glob) throws IOException {
        try (var files = Files.newDirectoryStream(dist, glob)) {
            assumeTrue(!glob.endsWith(".deb") || Files.exists(Path.of("/usr/bin/dpkg-deb")), "there is no dpkg-deb");
            return files.iterator().next();
        }
    }

    @Test
    @Tag("long")
    void theTarballsMendALostCastAndReportAProcess() throws Exception {
        Path root = Files.createDirectory(folder.resolve("an opt"));
        run(
                "tar",
                "-xzf",
                file("tiercel-[0-9]*.tar.gz"),
                "-C",
                Files.createDirectory(root.resolve("tiercel")),
                "--strip-components=1");
        run(
                "tar",
                "-xzf",
                file("tiercel-spy-*.tar.gz"),
                "-C",
                Files.createDirectory(root.resolve("spy")),
                "--strip-components=1");

        assertThat(root.resolve("tiercel/systemd/tiercel.service"))
                .content()
                .contains("ExecStart=/opt/tiercel/tiercel run");
        doTheMainJob(root.resolve("tiercel/tiercel"), root.resolve("spy/tiercel-spy"));
    }

    @Test
    void theDebianPackagesDoTheSame() throws Exception {
        Path root = folder.resolve("root");
        run("dpkg-deb", "--extract", file("tiercel_*.deb"), root);
        run("dpkg-deb", "--extract", file("tiercel-spy_*.deb"), root);

        assertThat(run("dpkg-deb", "--contents", file("tiercel-spy_*.deb")))
                .contains("kafka-clients")
                .doesNotContain("kafka_2", "kafka-server", "zookeeper");
        assertThat(Files.size(file("tiercel-spy_*.deb"))).isLessThan(Files.size(file("tiercel_*.deb")) / 3);
        assertThat(root.resolve("etc/tiercel/tiercel.yaml")).content().contains("data-dir: /var/lib/tiercel");
        assertThat(run("bash", "-c", """
                source root/usr/share/bash-completion/completions/tiercel
                COMP_WORDS=(tiercel approve --no-) COMP_CWORD=2 COMP_LINE='tiercel approve --no-'
                _complete_tiercel; echo "${COMPREPLY[@]}"
                """)).isEqualToIgnoringWhitespace("--no-wait");
        doTheMainJob(root.resolve("usr/bin/tiercel"), root.resolve("usr/bin/tiercel-spy"));
    }

    @Test
    @Tag("long")
    void aFreshCloneDoesTheSame() throws Exception {
        run("git", "clone", "--quiet", Tools.ROOT.toUri(), "clone");
        Path launcher = folder.resolve("clone/tiercel");
        run(launcher, "--version");

        doTheMainJob(launcher, null);
    }

    private static void doTheMainJob(Path launcher, Path spy) throws Exception {
        try (var demo = Demo.start(launcher, folder, "--hosts", "0")) {
            assertThat(demo.get("/console/main.js").statusCode()).isEqualTo(200);
            if (spy != null) {
                report(demo, spy);
            }
            await().atMost(Demo.PATIENCE)
                    .until(() ->
                            !demo.list("repairs?subject=web-1&state=verified").isEmpty());
            assertThat(run(launcher, "repairs", "--url", demo.url())).contains("finish-stop", "the server is SHUTOFF");
        }
    }

    private static void report(Demo demo, Path spy) throws Exception {
        assertThat(run(spy, "--version")).matches("tiercel \\d\\S+\\s");
        Path home = Files.createTempDirectory(folder, "spy");
        Files.writeString(
                home.resolve("spy.yaml"),
                "{data-dir: data, discover: false, listen: '127.0.0.1:0', watch: {demo: {text: 'demo --port 0'}}}");
        var command = new ProcessBuilder(spy.toString(), "--host", "packaged", "--config", "spy.yaml")
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("log").toFile());
        command.environment().put("TIERCEL_URL", demo.url());
        Process process = command.start();
        try {
            await().atMost(Demo.PATIENCE)
                    .until(() -> !process.isAlive()
                            || !demo.list("layers?host=packaged&name=demo&state=up")
                                    .isEmpty());
            assertThat(process.isAlive())
                    .as(Files.readString(home.resolve("log")))
                    .isTrue();
        } finally {
            process.destroyForcibly().onExit().join();
        }
    }
}
