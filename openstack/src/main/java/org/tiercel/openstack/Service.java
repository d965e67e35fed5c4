package org.tiercel.openstack;

import java.util.Locale;
import org.tiercel.core.Words;

/** The services that Tiercel calls. */
enum Service {
    IDENTITY("Keystone"),
    COMPUTE("Nova"),
    PLACEMENT("Placement"),
    NETWORK("Neutron"),
    IMAGE("Glance"),
    BLOCK_STORAGE("Cinder");

    private final String title;

    Service(String title) {
        this.title = title;
    }

    static Service ofType(String type) {
        return valueOf(type.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    /** As the catalog spells it. */
    String type() {
        return Words.of(this);
    }

    String title() {
        return title;
    }
}
