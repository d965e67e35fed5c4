package org.tiercel.spy.caps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.spy.watch.Guest;

/** Against a folder that is laid out as the kernel's files are. The lab's tests use the kernel's own. */
class CgroupsTest {
    private static final Guest GUEST = new Guest("s", 10);
    private static final String DOMAIN = "machine.slice/machine-qemu\\x2d1\\x2dinstance.scope/libvirt";

    @TempDir
    Path root;

    private Cgroups cgroups;

    @BeforeEach
    void mount() throws IOException {
        cgroups = new Cgroups(root.resolve("proc"));
        put("proc/self/mountinfo", """
                30 24 0:26 / %1$s/cpuset rw shared:9 - cgroup cgroup rw,cpuset
                31 24 0:27 / %1$s/v1 rw shared:10 - cgroup cgroup rw,cpu,cpuacct
                32 24 0:28 / %1$s/v2 rw - cgroup2 cgroup2 rw,nsdelegate
                """.formatted(root));
        put("proc/11/status", "Name:\thelper\nPPid:\t10\n");
        put("proc/12/status", "Name:\tnova-compute\nPPid:\t0\n");
    }

    @Test
    void inVersionTwoALibvirtDomainIsLimitedAboveItsEmulator() throws IOException {
        put("proc/10/cgroup", "0::/" + DOMAIN + "/emulator\n");
        Path max = put("v2/" + DOMAIN + "/cpu.max", "max 100000\n");
        assertThat(cgroups.read(GUEST)).isEqualTo(Bandwidth.UNLIMITED);

        cgroups.write(GUEST, Bandwidth.of(2224));
        assertThat(max).hasContent("111246 50021");
        assertThat(cgroups.read(GUEST).isTiercels()).isTrue();

        cgroups.write(GUEST, Bandwidth.UNLIMITED);
        assertThat(max).hasContent("max 100000");
    }

    @Test
    void inVersionOneAGuestWithItsChildrenIsLimitedInItsOwnGroup() throws IOException {
        put("proc/10/cgroup", "3:cpuset:/other\n2:cpu,cpuacct:/guest\n0::/unit\n");
        put("v1/guest/cgroup.procs", "10\n11\n");
        Path quota = put("v1/guest/cpu.cfs_quota_us", "-1\n");
        Path period = put("v1/guest/cpu.cfs_period_us", "100000\n");

        cgroups.write(GUEST, Bandwidth.of(10));

        assertThat(quota).hasContent("1000");
        assertThat(period).hasContent("50021");
    }

    @ParameterizedTest
    @CsvSource({
        "/unit, 10 12, '', shares the control group /unit",
        "/unit, 10, inner/cpu.max, shares the control group /unit",
        "/, 10, '', shares the control group /",
        "/../unit, 10, '', cgroup namespace"
    })
    void aGroupThatHoldsAnythingElseIsNeverLimited(String group, String members, String inner, String cause)
            throws IOException {
        put("proc/10/cgroup", "0::" + group + "\n");
        put("v2" + group + "/cgroup.procs", members.replace(' ', '\n'));
        Path max = put("v2" + group + "/cpu.max", "max 100000");
        if (!inner.isEmpty()) {
            put("v2" + group + "/" + inner, "");
        }

        assertThatThrownBy(() -> cgroups.write(GUEST, Bandwidth.of(500))).hasMessageContaining(cause);
        assertThat(max).hasContent("max 100000");
    }

    @Test
    void aMissingControllerIsNamed() throws IOException {
        put("proc/10/cgroup", "0::/guest\n");
        put("v2/guest/cgroup.procs", "10\n");

        assertThatThrownBy(() -> cgroups.read(GUEST)).hasMessageContaining("has no cpu controller");
    }

    private Path put(String name, String text) throws IOException {
        Path file = root.resolve(name).normalize();
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }
}
