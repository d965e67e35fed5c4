package org.tiercel.spy.caps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.tiercel.core.spy.Order;
import org.tiercel.spy.watch.Guest;
import org.tiercel.trials.Tools;

/** A real QEMU whose boot sector spins, under a libvirtd that has its own files and no network. */
@Tag("long")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LibvirtTest {
    private static final String ID = UUID.randomUUID().toString();
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String APART = """
            mount --bind "$1" /etc/libvirt
            for folder in /run /var/lib /var/log /var/cache; do mount -t tmpfs none $folder; done
            exec "$0"
            """;

    private Path folder;
    private Process daemon;
    private List<String> virsh;
    private Guest guest;
    private long uptime;

    @BeforeAll
    void boot(@TempDir Path temporary) throws Exception {
        folder = temporary;
        String libvirtd = Tools.find("libvirtd");
        Files.writeString(
                folder.resolve("libvirtd.conf"), "unix_sock_dir = \"%s\"\nauth_unix_rw = \"none\"\n".formatted(folder));
        Files.writeString(folder.resolve("qemu.conf"), """
                user = "root"
                group = "root"
                stdio_handler = "file"
                security_driver = "none"
                namespaces = []
                remember_owner = 0
                """);
        byte[] disk = new byte[1 << 20];
        disk[0] = (byte) 0xeb; // A jump to itself.
        disk[1] = (byte) 0xfe;
        disk[510] = 0x55;
        disk[511] = (byte) 0xaa;
        Path domain = Files.writeString(
                folder.resolve("domain.xml"), """
                <domain type='qemu'>
                  <name>instance-1</name><uuid>%s</uuid><memory unit='MiB'>32</memory><vcpu>1</vcpu>
                  <os><type arch='x86_64' machine='pc'>hvm</type></os>
                  <devices>
                    <disk type='file'><driver type='raw'/><source file='%s'/><target dev='vda' bus='virtio'/></disk>
                  </devices>
                </domain>
                """.formatted(ID, Files.write(folder.resolve("disk"), disk)));
        daemon = new ProcessBuilder("unshare", "--mount", "--net", "sh", "-ec", APART, libvirtd, folder.toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("libvirtd.log").toFile())
                .start();
        virsh = List.of("virsh", "--connect", "qemu+unix:///system?socket=" + folder.resolve("libvirt-sock"));
        await().atMost(PATIENCE).until(() -> Tools.run(virsh("version")).status() == 0);
        Tools.succeed(virsh("create", domain.toString()));
        Path pid = Path.of("/proc/" + daemon.pid() + "/root/run/libvirt/qemu/instance-1.pid");
        guest = new Guest(ID, Integer.parseInt(Files.readString(pid).strip()));
        awaitShare(100);
    }

    @AfterAll
    void stop() throws Exception {
        if (daemon != null) {
            Tools.run(virsh("destroy", ID));
            daemon.destroy();
            daemon.waitFor();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CGROUPS", "LIBVIRT"})
    void aCapHoldsAndASpyThatNeverOrderedItLiftsIt(CapOptions.Means means) throws Exception {
        assertThat(capper(means, guest).hold(cap(guest)).unmet()).isEmpty();
        awaitShare(55.6);

        Capper stranger = capper(means, guest);
        uptime += Capper.GRACE_MILLIS;
        stranger.tick();
        awaitShare(100);
    }

    @ParameterizedTest
    @EnumSource(names = {"CGROUPS", "LIBVIRT"})
    void anOperatorsOwnLimitStays(CapOptions.Means means) throws Exception {
        Tools.succeed(virsh("schedinfo", ID, "--live", "global_period=100000", "global_quota=30000"));
        try {
            Capper capper = capper(means, guest);
            assertThat(capper.hold(cap(guest)).unmet().get(ID)).contains("not Tiercel's");
            capper.release();
            awaitShare(30);
        } finally {
            Tools.succeed(virsh("schedinfo", ID, "--live", "global_quota=-1"));
        }
    }

    @Test
    void virshsOwnErrorIsTheCause() throws Exception {
        var unknown = new Guest(UUID.randomUUID().toString(), guest.pid());

        assertThat(capper(CapOptions.Means.LIBVIRT, unknown)
                        .hold(cap(unknown))
                        .unmet()
                        .values())
                .containsExactly("virsh exited with status 1: failed to get domain '" + unknown.serverId() + "'");
    }

    private static Order.Cap cap(Guest guest) {
        return new Order.Cap(Map.of(guest.serverId(), 556), PATIENCE.toMillis());
    }

    private Capper capper(CapOptions.Means means, Guest only) {
        return Capper.of(new CapOptions(means, virsh), folder, () -> List.of(only), () -> uptime)
                .orElseThrow();
    }

    private ProcessBuilder virsh(String... arguments) {
        return new ProcessBuilder(
                Stream.concat(virsh.stream(), Stream.of(arguments)).toList());
    }

    private void awaitShare(double percent) {
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(share()).isCloseTo(percent, within(5.0)));
    }

    /** The wait is the measurement. */
    private double share() throws InterruptedException {
        var qemu = ProcessHandle.of(guest.pid()).orElseThrow();
        long began = System.nanoTime();
        Duration before = qemu.info().totalCpuDuration().orElseThrow();
        Thread.sleep(2000);
        Duration used = qemu.info().totalCpuDuration().orElseThrow().minus(before);
        return 100.0 * used.toNanos() / (System.nanoTime() - began);
    }
}
