package org.tiercel.core.repair;

/** How far Tiercel may go with a kind of repair. */
public enum RepairMode {
    OFF,
    PROPOSE,
    AUTO
}
