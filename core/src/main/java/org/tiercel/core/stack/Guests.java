package org.tiercel.core.stack;

import java.util.Map;
import java.util.Optional;
import org.tiercel.core.repair.Steering.Refusal;

/** What the software in a stack's servers can ask. A token speaks for one server's components alone. */
public interface Guests {
    /** Takes back whatever the component provided before, as after a reboot. */
    void join(String token, String component) throws Refusal;

    /** A line for each provider; empty until there are enough. */
    Optional<String> read(String token, String component, String value) throws Refusal;

    void running(String token, String component) throws Refusal;

    /** Publishes all its values at once. */
    void done(String token, String component, Map<String, String> values) throws Refusal;

    void failed(String token, String component, String why, String output) throws Refusal;
}
