package org.tiercel.lab.contract;

import java.util.Map;

/** What can be done to either cloud behind its API's back, named as the lab's commands are. */
interface Faults {
    /** @param command unbind, bind, kill, start, freeze, thaw, hold or release */
    void inject(String command, String target);

    /** The host of each guest that really runs, by its server's id. */
    Map<String, String> guests();

    /** Returns once a request waits at the held step. */
    void awaitHeld(String step);
}
