package org.tiercel.app.service;

import org.tiercel.core.FindingChange;
import org.tiercel.core.repair.RepairRecord;

/** Told of each change that happens while the service runs. */
public interface Observer {
    default void finding(FindingChange change) {}

    default void repair(RepairRecord repair) {}
}
