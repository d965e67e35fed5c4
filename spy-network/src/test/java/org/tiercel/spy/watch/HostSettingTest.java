package org.tiercel.spy.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.spy.watch.FakeHost.Fake;

class HostSettingTest {
    @TempDir
    Path folder;

    private FakeHost host;
    private Fake nova;

    @BeforeEach
    void start() throws IOException {
        host = new FakeHost(folder);
        nova = host.service("nova-compute").run();
    }

    private String read(String... arguments) throws IOException {
        return HostSetting.of(host.machine.proc(), nova.pid, "nova-compute", List.of(arguments));
    }

    private static String naming(String name) {
        return "[DEFAULT]\nhost = " + name + "\n";
    }

    @Test
    void theLastFileThatSetsItWins() throws IOException {
        nova.file("/a.conf", naming("a")).file("/d/2.conf", naming("d2")).file("/d/1.conf", naming("d1"));
        nova.file("/d/3.bak", naming("old"))
                .file("/silent.conf", "[DEFAULT]\n#host = no\nhostname = no\n[cache]\nhost = no\n");

        assertThat(read("--config-file", "/a.conf", "--config-dir=/d", "--config-file=/silent.conf"))
                .isEqualTo("d2");
        assertThat(read("--config-dir", "/d", "--config-file=/a.conf")).isEqualTo("a");
        assertThat(read("--config-file=/silent.conf")).isEqualTo(FakeHost.NAME);
    }

    @Test
    void theDefaultFilesCountUnlessOthersAreNamed() throws IOException {
        nova.file("/etc/nova/nova.conf", naming("project")).file("/empty.conf", "");
        assertThat(read()).isEqualTo("project");
        nova.file("/etc/nova/nova-compute.conf", naming("program"));
        assertThat(read()).isEqualTo("program");
        assertThat(read("--config-file=/empty.conf")).isEqualTo(FakeHost.NAME);
        nova.file("/etc/nova/nova.conf.d/01.conf", naming("folder"));
        assertThat(read("--config-file=/empty.conf")).isEqualTo("folder");
    }

    @Test
    void theEnvironmentBeatsTheFiles() throws IOException {
        nova.file("/etc/nova/nova.conf", naming("file"));
        host.write(nova.at("environ"), "A=b\0OS_DEFAULT__HOST=variable\0");

        assertThat(read()).isEqualTo("variable");
    }

    @Test
    void readsAFileAsPeopleSaveIt() throws IOException {
        nova.file("/a.conf", "\uFEFF[DEFAULT]\r\n\r\nhost: \"quoted\"  \r\n");

        assertThat(read("--config-file=/a.conf")).isEqualTo("quoted");
    }

    @Test
    void linksAndRelativeNamesStayInsideTheContainer() throws IOException {
        nova.file("/secret/nova.conf", naming("inner")).file("/inner-folder/other", "");
        Files.createSymbolicLink(nova.inside("/inner-folder/link.conf"), Path.of("/secret/nova.conf"));
        Files.createSymbolicLink(nova.at("cwd"), Path.of("/inner-folder"));

        assertThat(read("--config-file=link.conf")).isEqualTo("inner");
        assertThat(read("--config-file=../../../secret/nova.conf")).isEqualTo("inner");
    }

    @Test
    void aContainerHasItsOwnName() throws IOException {
        nova.file("/etc/hostname", "box\n");
        Files.createSymbolicLink(Files.createDirectory(nova.at("ns")).resolve("uts"), Path.of("uts:[2]"));

        assertThat(read()).isEqualTo("box");
    }

    @Test
    void aFileThatCannotBeReadLeavesItUnknown() throws IOException {
        nova.file("/a.conf", naming("a"));

        assertThatThrownBy(() -> read("--config-file=/a.conf", "--config-file=/gone.conf"))
                .hasMessageContaining("/gone.conf");
    }

    @Test
    void theDefaultHostIsThatOfTheOnlyCompute() throws IOException {
        nova.file("/etc/nova/nova.conf", naming("compute-1"));
        assertThat(HostWatcher.defaultHost(host.machine.proc())).isEqualTo("compute-1");

        host.service("nova-compute")
                .file("/etc/nova/nova.conf", naming("compute-2"))
                .run();
        assertThat(HostWatcher.defaultHost(host.machine.proc())).isEqualTo(FakeHost.NAME);
    }
}
