package org.tiercel.app.preflight;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tiercel.core.Words;

/** The commands that give Tiercel a login, and the lines that turn notifications on. */
final class CloudRights {
    static final List<String> ADMINISTRATOR = List.of(
            "openstack project create tiercel",
            "openstack user create --project tiercel --password-prompt tiercel",
            "openstack role add --user tiercel --project tiercel admin");

    /** A rule names a service as its own service_type does, and Cinder has gone by three. */
    private static final List<String> SERVICES =
            List.of("compute", "placement", "network", "image", "block-storage", "volumev3", "volume");

    private static final String RULE = "{\"service\": \"%s\", \"method\": \"GET\", \"path\": \"%s\"}";

    private CloudRights() {}

    /** Of Keystone it may read only a project: an administrator can read other users' secrets there. */
    static String readOnlyCredential() {
        String rules = Stream.concat(
                        SERVICES.stream().map(service -> RULE.formatted(service, "/**")),
                        Stream.of(RULE.formatted("identity", "/**/projects/*")))
                .collect(Collectors.joining(", ", "[", "]"));
        return "openstack application credential create tiercel-watch --access-rules " + Words.quoted(rules);
    }

    static List<String> notifications(String topic) {
        return List.of(
                "[oslo_messaging_notifications]",
                "driver = messagingv2",
                "topics = " + topic,
                "[notifications]",
                "notify_on_state_change = vm_and_task_state",
                "versioned_notifications_topics = " + topic);
    }
}
