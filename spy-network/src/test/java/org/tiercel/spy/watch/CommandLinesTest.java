package org.tiercel.spy.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.spy.watch.WatchOptions.Watch;

/** In these tables a space parts arguments, and a tilde is a space within one. */
class CommandLinesTest {
    private static final String ID = "9f0c1b2a-3d4e-4f50-8a6b-7c8d9e0f1a2b";

    private static CommandLine line(String text) {
        return CommandLine.parse(text.replace("$ID", ID).replace(' ', '\0').replace('~', ' ') + "\0\0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /usr/bin/python3 /usr/bin/nova-compute --config-file=/etc/nova/nova.conf | nova-compute
            /usr/libexec/platform-python -s /usr/bin/nova-conductor                  | nova-conductor
            python3.12 -W ignore -m nova.cmd.scheduler                               | nova-scheduler
            /var/lib/kolla/venv/bin/python3 /var/lib/kolla/venv/bin/heat-engine      | heat-engine
            neutron-server:~rpc~worker~(/usr/bin/python3~/usr/bin/neutron-server)    | neutron-server
            /usr/bin/python3~/usr/bin/neutron-l3-agent~--config-file~/etc/l3.ini     | neutron-l3-agent
            nova-apiuWSGI~master                                                     | nova-api
            keystone~uWSGI~worker~2                                                  | keystone
            /usr/bin/uwsgi --autoload --ini /etc/uwsgi/nova-api-metadata.ini         | nova-api-metadata
            uwsgi /etc/placement/placement-api-uwsgi.yaml                            | placement
            uwsgi --module=cinder.wsgi.api:application                               | cinder-api
            (wsgi:keystone-public) -k start                                          | keystone
            /usr/bin/python3 /usr/bin/nova-manage db sync                            |
            /usr/bin/python3 /usr/bin/nova-compute --version                         |
            /usr/bin/python3 /usr/bin/nova-rootwrap /etc/nova/rootwrap.conf ip       |
            /usr/bin/python3 /bin/privsep-helper --config-file /etc/nova-compute     |
            /usr/bin/python3 /usr/bin/neutron-keepalived-state-change                |
            /usr/bin/python3 /usr/bin/keystone-manage fernet_rotate                  |
            python3 -c nova-compute                                                  |
            dumb-init --single-child -- nova-compute                                 |
            sudo -u nova nova-compute                                                |
            /bin/sh /etc/init.d/nova-compute stop                                    |
            vim /usr/bin/nova-compute                                                |
            tail -f /var/log/nova/nova-compute.log                                   |
            grep nova-compute                                                        |
            nova list                                                                |
            uwsgi --uid keystone --ini /etc/shop.ini                                 |
            """)
    void knowsAServiceByItsProgram(String text, @Nullable String service) {
        assertThat(Services.of(line(text))).isEqualTo(service);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /usr/libexec/qemu-kvm -name guest=instance-0000002a,debug-threads=on -uuid $ID     | true
            qemu-system-x86_64 -name guest=web -uuid $ID -smbios type=1,product=OpenStack~Nova | true
            lab-guest~here~$ID infinity                                                        | true
            lab-guest~elsewhere~$ID infinity                                                   | false
            qemu-system-x86_64 -name guest=my-desktop -uuid $ID                                | false
            qemu-system-x86_64 -name guest=instance-0000002a -uuid                             | false
            qemu-img info /var/lib/nova/instances/$ID/disk -uuid $ID                           | false
            grep lab-guest here $ID                                                            | false
            """)
    void knowsThisHostsGuests(String text, boolean guest) {
        assertThat(GuestTitles.serverId(line(text), "here")).isEqualTo(guest ? ID : null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /usr/sbin/libvirtd --listen                                     | NAME
            beam.smp -s libvirtd                                            | ARGUMENT
            bash -c libvirtd;~true                                          | MENTION
            less /var/log/libvirtd.log                                      |
            journalctl -fu libvirtd                                         |
            java -cp x org.tiercel.app.Main spy --watch libvirt=libvirtd    |
            bash -c ./tiercel~spy~--config~libvirtd.yaml                    |
            java -jar /opt/app.jar spy --config libvirtd.yaml               |
            /usr/sbin/virtlogd                                              |
            """)
    void weighsWhatMentionsAWatchsText(String text, @Nullable Fit fit) {
        var watches = List.of(
                new Watch("text", "libvirtd", null, null),
                new Watch("pattern", null, Pattern.compile("libv.rtd\\b"), null));

        assertThat(Fit.of(line(text), false, watches))
                .isEqualTo(fit == null ? Map.of() : Map.of("text", fit, "pattern", fit));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0::/system.slice/nova-compute.service                                | systemctl restart nova-compute.service
            0::/system.slice/system-devstack.slice/devstack@n-cpu.service        | systemctl restart devstack@n-cpu.service
            1:name=systemd:/system.slice/openstack-nova-api.service              | systemctl restart openstack-nova-api.service
            0::/system.slice/docker-$ID.scope                                    | docker restart $ID
            1:name=systemd:/docker/$ID                                           | docker restart $ID
            0::/machine.slice/libpod-$ID.scope/container                         | podman restart $ID
            0::/machine.slice/libpod-conmon-$ID.scope                            | ''
            0::/kubepods.slice/kubepods-pod1.slice/docker-$ID.scope              | ''
            0::/lxc.payload.nova/system.slice/nova-api.service                   | ''
            0::/user.slice/user-0.slice/session-4.scope                          | ''
            0::/user.slice/user-0.slice/user@0.service/app.slice/nova.service    | ''
            0::/system.slice/ssh.service                                         | ''
            0::/                                                                 | ''
            """)
    void knowsWhoCanRestartAProcess(String cgroup, String command) {
        String container = "ab".repeat(32);

        assertThat(String.join(
                        " ",
                        Supervisor.of(cgroup.replace("$ID", container) + "\n").restartCommand()))
                .isEqualTo(command.replace("$ID", container));
    }
}
