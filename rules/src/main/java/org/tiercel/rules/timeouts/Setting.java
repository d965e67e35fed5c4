package org.tiercel.rules.timeouts;

import static org.tiercel.rules.timeouts.Project.CINDER;
import static org.tiercel.rules.timeouts.Project.NEUTRON;
import static org.tiercel.rules.timeouts.Project.NOVA;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options that bound a wait, with the types and defaults that OpenStack Zed gives them. */
public enum Setting {
    RPC("DEFAULT", "rpc_response_timeout", Type.INTEGER, 60, NOVA, CINDER, NEUTRON),
    LONG_RPC("DEFAULT", "long_rpc_timeout", Type.INTEGER, 1800, NOVA),
    REPORT_INTERVAL("DEFAULT", "report_interval", Type.INTEGER, 10, NOVA, CINDER),
    SERVICE_DOWN_TIME("DEFAULT", "service_down_time", Type.INTEGER, 60, NOVA, CINDER),
    AGENT_DOWN_TIME("DEFAULT", "agent_down_time", Type.INTEGER, 75, NEUTRON),
    BUILD("DEFAULT", "instance_build_timeout", Type.NATURAL, 0, NOVA),
    REBOOT("DEFAULT", "reboot_timeout", Type.NATURAL, 0, NOVA),
    VIF_PLUGGING("DEFAULT", "vif_plugging_timeout", Type.NATURAL, 300, NOVA),
    VIF_PLUGGING_IS_FATAL("DEFAULT", "vif_plugging_is_fatal", Type.FLAG, 1, NOVA),
    VOLUME_RETRIES("DEFAULT", "block_device_allocate_retries", Type.NATURAL, 60, NOVA),
    VOLUME_INTERVAL("DEFAULT", "block_device_allocate_retries_interval", Type.NATURAL, 3, NOVA),
    IMAGE_HTTP("DEFAULT", "glance_request_timeout", Type.INTEGER, null, CINDER),
    IMAGE_RETRIES("DEFAULT", "glance_num_retries", Type.NATURAL, 3, CINDER),
    NOTIFY_NOVA("DEFAULT", "notify_nova_on_port_status_changes", Type.FLAG, 1, NEUTRON),
    EVENTS_INTERVAL("DEFAULT", "send_events_interval", Type.INTEGER, 2, NEUTRON),
    NOVA_RETRIES("DEFAULT", "http_retries", Type.NATURAL, 3, NEUTRON),
    AGENT_REPORT_INTERVAL("agent", "report_interval", Type.FRACTION, 30, NEUTRON),
    /** The {@code read_timeout} of the database driver, which may also stand in the connection's URL. */
    API_DATABASE_READ("api_database", "connection_parameters", Type.DATABASE, null, NOVA),
    DATABASE_READ("database", "connection_parameters", Type.DATABASE, null, NOVA, CINDER, NEUTRON),
    CINDER_HTTP("cinder", "timeout", Type.INTEGER, null, NOVA),
    CINDER_RETRIES("cinder", "http_retries", Type.NATURAL, 3, NOVA),
    GLANCE_HTTP("glance", "timeout", Type.INTEGER, null, NOVA),
    GLANCE_RETRIES("glance", "num_retries", Type.NATURAL, 3, NOVA),
    KEYSTONE_HTTP("keystone", "timeout", Type.INTEGER, null, NOVA),
    /** Despite its name, it bounds the wait for the response too. */
    TOKEN_HTTP("keystone_authtoken", "http_connect_timeout", Type.INTEGER, null, NOVA, CINDER, NEUTRON),
    NEUTRON_HTTP("neutron", "timeout", Type.INTEGER, null, NOVA),
    NEUTRON_RETRIES("neutron", "http_retries", Type.NATURAL, 3, NOVA),
    NOVA_HTTP("nova", "timeout", Type.INTEGER, null, CINDER, NEUTRON),
    PLACEMENT_HTTP("placement", "timeout", Type.INTEGER, null, NOVA, NEUTRON),
    BUS_HEARTBEAT("oslo_messaging_rabbit", "heartbeat_timeout_threshold", Type.INTEGER, 60, NOVA, CINDER, NEUTRON),
    BUS_HEARTBEAT_RATE("oslo_messaging_rabbit", "heartbeat_rate", Type.INTEGER, 2, NOVA, CINDER, NEUTRON);

    /** A flag's value is 1 or 0. */
    public enum Type {
        INTEGER,
        NATURAL,
        FRACTION,
        FLAG,
        DATABASE
    }

    private final String section;
    private final String key;
    private final Type type;
    private final @Nullable Integer byDefault;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable
    private final Set<Project> projects;

    Setting(String section, String key, Type type, @Nullable Integer byDefault, Project... projects) {
        this.section = section;
        this.key = key;
        this.type = type;
        this.byDefault = byDefault;
        this.projects = Set.of(projects);
    }

    public static List<Setting> of(Project project) {
        return Arrays.stream(values())
                .filter(setting -> setting.projects.contains(project))
                .toList();
    }

    public String section() {
        return section;
    }

    public String key() {
        return key;
    }

    public Type type() {
        return type;
    }

    public @Nullable Double byDefault() {
        return byDefault == null ? null : Double.valueOf(byDefault);
    }

    public String label() {
        return "[" + section + "] " + (type == Type.DATABASE ? "connection's read_timeout" : key);
    }

    /** As a file would have it. */
    public String spell(double value) {
        return type == Type.FLAG ? String.valueOf(value != 0) : number(value);
    }

    public static String number(double value) {
        return java.math.BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }
}
