package org.tiercel.app.timeouts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeoutsCommandTest {
    private static final String DATABASE = "[database]\nconnection = mysql+pymysql://u:p@db/d\n";

    @TempDir
    Path folder;

    private Path write(String name, String text) throws IOException {
        return Audited.write(folder, name, text);
    }

    private String shown(Object... arguments) {
        Audited audited = Audited.of(arguments);
        return (audited.out() + audited.err()).replace(folder + "/", "");
    }

    @Test
    void drawsEachValueWithItsPlace() throws IOException {
        Path nova = write("nova.conf", DATABASE + "[neutron]\ntimeout = 30\n");
        write("nova.conf.d/10-late.conf", "[neutron]\n\ntimeout = 45\n");

        assertThat(shown(nova))
                .contains(
                        """
                Attaching an interface
                └─ nova-api calls the compute
                   │ [DEFAULT] rpc_response_timeout = 60 (default)
                   └─ nova-compute calls Neutron
                        [neutron] timeout = 45 (nova.conf.d/10-late.conf:3)
                        [neutron] http_retries = 3 (default)
                """,
                        "nova.conf.d/10-late.conf:3 overrides nova.conf:4",
                        "can take 183.5 s",
                        "# nova.conf\n[DEFAULT]\nrpc_response_timeout = 190\n");
    }

    @Test
    void comparesHostsAndTellsTheirServiceFromTheContents() throws IOException {
        Path controller = write("a.conf", DATABASE + "[conductor]\nworkers = 2\n");
        Path compute =
                write("b.conf", "[DEFAULT]\ncompute_driver = x\nreport_interval = 90\nservice_down_time = 300\n");

        assertThat(shown(controller, compute))
                .contains(
                        "Nova controller: a.conf\nNova compute: b.conf",
                        "is 60 s, but heartbeats come only every 90 s");
        assertThat(shown(controller + "," + compute)).doesNotContain("heartbeats come only");
    }

    @Test
    void aHostsNameTellsItsRoleWhereItsFileDoesNot() throws IOException {
        write("controller-1/etc/nova/nova.conf", "[DEFAULT]\nservice_down_time = 300\n");
        write("compute-1/etc/nova/nova.conf", DATABASE + "[DEFAULT]\nreport_interval = 90\n");

        assertThat(shown(folder))
                .contains("Nova controller: controller-1/", "Nova compute: compute-1/")
                .doesNotContain("heartbeats come only");
    }

    @Test
    void readsAProgramsFilesOnTopOfTheMainOne() throws IOException {
        write("nova/nova.conf", DATABASE);
        write("nova/nova-compute.conf", "[DEFAULT]\ninstance_build_timeout = 900\n");
        write("nova/nova.conf.d/a.conf", "");
        write("nova/nova-compute.conf.d/b.conf", "");
        write("nova/rootwrap.conf", "not read");
        write("neutron/neutron.conf", DATABASE);
        write("neutron/plugins/ml2/openvswitch_agent.ini", "[agent]\nreport_interval = 80\n");

        assertThat(shown(folder))
                .contains(
                        "Nova controller: nova/nova.conf, nova/nova.conf.d/a.conf\n",
                        "Nova compute: nova/nova.conf, nova/nova-compute.conf, nova/nova.conf.d/a.conf, nova/nova-compute.conf.d/b.conf\n",
                        "agent_down_time is 75 s, but heartbeats come only every 80 s")
                .doesNotContain("lets a build run");
    }

    @Test
    void aFolderNamedAfterAProgramTellsItsRole() throws IOException {
        String kolla = "host-1/etc/kolla/";
        String agent = "[agent]\nreport_interval = 60\n";
        write(kolla + "neutron-server/neutron.conf", DATABASE + agent + "[DEFAULT]\nagent_down_time = 150\n");
        write(kolla + "neutron-l3-agent/neutron.conf", DATABASE + agent);
        write(kolla + "neutron-l3-agent/l3_agent.ini", "");
        write(
                kolla + "cinder-api/cinder.conf",
                DATABASE + "[DEFAULT]\nenabled_backends = a\nservice_down_time = 150\n");
        write(
                kolla + "cinder-volume/cinder.conf",
                DATABASE + "[DEFAULT]\nenabled_backends = a\nreport_interval = 50\n");

        assertThat(shown(folder).replace(kolla, "")).startsWith("""
                        Cinder controller: cinder-api/cinder.conf
                        Cinder volume host: cinder-volume/cinder.conf
                        Neutron agent: neutron-l3-agent/neutron.conf, neutron-l3-agent/l3_agent.ini
                        Neutron controller: neutron-server/neutron.conf
                        """).doesNotContain("heartbeats come only");
    }

    @ParameterizedTest
    @CsvSource({"b, sqlite:////var/lib/nova/nova.sqlite", "compute-1, mysql+pymysql://db/nova"})
    void aComputeThatNamesADatabaseJudgesNoHeartbeats(String host, String url) throws IOException {
        write("a/nova.conf", DATABASE + "[DEFAULT]\nservice_down_time = 300\n");
        write(host + "/nova.conf", "[DEFAULT]\nreport_interval = 50\n[database]\nconnection = " + url);
        write(host + "/nova-compute.conf", "");

        assertThat(shown(folder))
                .containsOnlyOnce("Nova controller:")
                .contains("Nova compute: " + host)
                .doesNotContain("heartbeats come only");
    }

    @Test
    void theMeteringAgentHasAReportIntervalOfItsOwn() throws IOException {
        String text = "[DEFAULT]\nreport_interval = 300\n";

        assertThat(Audited.of(write("metering_agent.ini", text)).err()).isEmpty();
        assertThat(Audited.of(write("l3_agent.ini", text)).err()).contains("belongs in [agent]");
    }

    @Test
    void explainsOnceWhatManyHostsShare() throws IOException {
        write("a/nova.conf", "");
        write("b/nova.conf", "");

        assertThat(shown(folder))
                .containsOnlyOnce("Nova lets a build run for ever")
                .contains("""
                  Advice  In a/nova.conf, under [DEFAULT]: instance_build_timeout = 3600
                          In b/nova.conf, under [DEFAULT]: instance_build_timeout = 3600
                """);
    }

    @Test
    void thePastedReadTimeoutCarriesItsWarning() throws IOException {
        assertThat(shown(write("cinder.conf", DATABASE)))
                .containsPattern(
                        "\\[database]\n# .*slave_connection.*\n# .*schema upgrade.*\nconnection_parameters = read_timeout=55\n");
    }

    @ParameterizedTest
    @CsvSource({"mysql, true", "mysql+mysqldb, true", "mariadb+pymysql, true", "mysql+mysqlconnector, false"})
    void suggestsAReadTimeoutOnlyToADriverThatTakesOne(String driver, boolean suggested) throws IOException {
        String shown = shown(write("cinder.conf", "[database]\nconnection = " + driver + "://h/d"));

        assertThat(shown.contains("read_timeout=55")).as(shown).isEqualTo(suggested);
    }

    @Test
    void aFolderThatIsGivenIsReadOnceAndAfterItsFile() throws IOException {
        Path nova = write("nova.conf", "");
        Path beside = write("nova.conf.d/a.conf", "");
        write("elsewhere.d/b.conf", "");

        assertThat(shown(folder.resolve("nova.conf.d"), beside, nova))
                .startsWith("Nova compute: nova.conf, nova.conf.d/a.conf\nNo file");
        assertThat(shown(nova, folder.resolve("elsewhere.d")))
                .startsWith("Nova compute: nova.conf, nova.conf.d/a.conf, elsewhere.d/b.conf\nNo file");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsPastAByteOrderMarkAndSaysThatOpenStackWillNot(String charset) throws IOException {
        String text = "[neutron]\r\ntimeout = 30\r\n";
        Audited clean = Audited.of(write("nova.conf", text));

        Audited marked = Audited.of(Files.write(folder.resolve("nova.conf"), ("\uFEFF" + text).getBytes(charset)));

        assertThat(clean.err()).isEmpty();
        assertThat(marked.out()).isEqualTo(clean.out());
        assertThat(marked.err()).contains("OpenStack will not start");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [default]~report_interval = 5                      | 1 | :2 is ignored by OpenStack: it must be spelt exactly [DEFAULT]
            [neutron]~Timeout = 5                              | 1 | exactly [neutron] timeout
            [libvirt]~vif_plugging_timeout = 5                 | 1 | belongs in [DEFAULT]
            [neutron]~url_timeout = 5                          | 1 | replaced by [neutron] timeout
            [neutron]~auth_section = a~[a]~timeout = 5         | 1 | lends only credentials
            [neutron]~username = a~  timeout = 5               | 1 | :3 is indented
            [DEFAULT]~config_dir = /a                          | 1 | only on the command line
            [DEFAULT]~mine = 5~[neutron]~timeout = $mine       | 1 | a name of your own
            [neutron]~timeout = 60s                            | 2 | Write '60s' in seconds
            [neutron]~timeout = 60 # a minute                  | 2 | A comment needs a line of its own
            [DEFAULT]~report_interval =                        | 2 | :2: [DEFAULT] report_interval is empty
            [database]~connection = mysql://d?read_timeout=5~connection_parameters = read_timeout=5 | 2 | given twice
            """)
    void saysWhereOpenStackWouldReadItOtherwise(String text, int status, String message) throws IOException {
        Audited audited = Audited.of(write("nova.conf", text.replace('~', '\n')));

        assertThat(audited.err()).contains(message);
        assertThat(audited.status()).isEqualTo(status);
    }

    @Test
    void theTimeoutsOfOtherClientsAreNotMisplaced() throws IOException {
        assertThat(Audited.of(write("nova.conf", "[ironic]\ntimeout = 5\n[NEUTRON]\ntimeout = 5\n"))
                        .err())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[neutron]\npassword 918273",
                "password = 918273",
                "[neutron]\n  password = 918273",
                "[neutron password = 918273",
                "[neutron]\ntimeout = 5\n  password = 918273",
                "[neutron]\npassword = 918273\ntimeout = $password",
                "[neutron]\npassword = 918273\nusername = $password\ntimeout = $username",
                "[neutron]\ntimeout = $a918273",
                "[DEFAULT]\ntransport_url = rabbit://u:918273@h/\nreport_interval = $transport_url",
                "[database]\nconnection = mysql://u:918273@h/d?read_timeout=x",
                "[database]\nconnection = mysql://u:a?read_timeout=918273&@h/d",
                "[database]\nconnection = mysql://h/d\nconnection_parameters = password=918273"
            })
    void neverPrintsAPassword(String text) throws IOException {
        Path nova = write("nova.conf", text);

        assertThat(shown(nova) + shown("--json", nova)).contains("nova.conf").doesNotContain("918273", "Exception");
    }

    @Test
    void keepsTheOtherParametersOfADatabase() throws IOException {
        assertThat(shown(write("cinder.conf", DATABASE + "connection_parameters = charset=utf8")))
                .contains("connection_parameters = charset=utf8&read_timeout=55");
        assertThat(shown(write("cinder.conf", DATABASE + "connection_parameters = ssl_key=/k")))
                .contains("# Add &read_timeout=55 to the end of connection_parameters, on line 3.");
        assertThat(shown(write("cinder.conf", "[database]\nconnection = postgresql://h/d")))
                .doesNotContain("read_timeout");
    }

    @Test
    void saysThatAFileIsEmpty() throws IOException {
        assertThat(shown(write("nova.conf", ""))).contains("nova.conf sets no option at all");
        assertThat(shown(write("nova.conf", DATABASE))).doesNotContain("sets no option");
    }

    @Test
    void namesAServicesFolderThatItMayNotRead() throws IOException {
        write("nova-api/nova.conf", "");
        Path closed = Files.createDirectory(folder.resolve("nova-compute"));
        Files.setPosixFilePermissions(closed, Set.of());
        assumeFalse(Files.isReadable(closed), "root reads any folder");

        assertThat(Audited.of(folder).err()).contains("nova-compute cannot be read: permission denied");
    }

    @Test
    void refusesWhatItCannotUse() throws IOException {
        Path vague = write("some.conf", "[DEFAULT]\ndebug = true\n");
        Map<Path, String> reasons = Map.of(
                folder.resolve("absent/nova.conf"),
                "does not exist",
                Files.createDirectory(folder.resolve("empty")),
                "holds no nova.conf",
                write("large/nova.conf", "#".repeat((1 << 20) + 1)),
                "limit of 1 MiB",
                write("ironic.conf", "[neutron]\ntimeout = 5\n"),
                "does not seem to be",
                vague,
                "--service");

        reasons.forEach((file, reason) -> {
            Audited audited = Audited.of(file);
            assertThat(audited.status()).isEqualTo(2);
            assertThat(audited.err()).contains(file.toString(), reason);
        });
        assertThat(shown("--service", "cinder", vague)).startsWith("Cinder");
    }
}
