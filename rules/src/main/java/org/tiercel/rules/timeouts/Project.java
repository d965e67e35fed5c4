package org.tiercel.rules.timeouts;

/** The OpenStack services whose files are audited. */
public enum Project {
    NOVA("Nova"),
    CINDER("Cinder"),
    NEUTRON("Neutron");

    private final String title;

    Project(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }
}
