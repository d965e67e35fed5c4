package org.tiercel.alerts;

import java.net.URI;
import org.tiercel.core.Finding;
import org.tiercel.core.repair.RepairRecord;

/**
 * The Tiercel that sends.
 *
 * @param console where people reach it, with no slash at its end
 */
public record Sender(String cloud, URI console) {
    String linkTo(Finding finding) {
        return console + "/#/findings/" + finding.id();
    }

    String linkTo(RepairRecord repair) {
        return console + "/#/repairs/" + repair.id();
    }
}
