package org.tiercel.app.settings;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.tiercel.core.BadInput;
import org.tiercel.core.repair.FenceDevice;

/** What Tiercel knows of the options of the standard fence agents. No message holds an option's value. */
final class FenceOptions {
    private static final Pattern NAME = Pattern.compile("[A-Za-z][\\w-]{0,63}");
    /** An agent reads an option a line, so these would start another. */
    private static final Pattern BREAK = Pattern.compile("\\R|\\x00");

    private static final Map<String, String> OLDER_NAMES = Map.of(
            "ipaddr",
            "ip",
            "port",
            "plug",
            "login",
            "username",
            "passwd",
            "password",
            "passwd_script",
            "password_script");
    private static final Set<String> CREDENTIALS = Set.of("username", "password", "password_script");

    private static final Pattern ONE_HOST_AGENT =
            Pattern.compile("(.*/)?fence_(ipmilan(plus)?|redfish|idrac|imm|ilo[345])");

    private FenceOptions() {}

    static void check(String name, String value) throws BadInput {
        if (!NAME.matcher(name).matches()) {
            throw new BadInput(
                    "has a key that is not an option's name. Write it with letters, digits and underscores, and no leading dashes.");
        }
        if (BREAK.matcher(value).find()) {
            throw new BadInput(
                    "has a line break or a NUL in the value of " + name + ". An agent reads one option a line.");
        }
        var objection = FenceDevice.objectionTo(name, value);
        if (objection.isPresent()) {
            throw new BadInput("must not set " + name + ": " + objection.get() + ". Remove it.");
        }
    }

    /** A host's own option replaces the default one, however each is spelt. */
    static Map<String, String> merge(Map<String, String> defaults, Map<String, String> own) {
        Set<String> replaced = canonical(own).keySet();
        var merged = new LinkedHashMap<>(defaults);
        merged.keySet().removeIf(name -> replaced.contains(canonical(name)));
        merged.putAll(own);
        return Collections.unmodifiableMap(merged);
    }

    /** What tells one device from another. The agent of a single host's controller takes a plug, and ignores it. */
    static Map<String, String> identity(FenceDevice device) {
        Map<String, String> options = canonical(device.options());
        if (ONE_HOST_AGENT.matcher(device.agent()).matches() && !options.containsKey("port_as_ip")) {
            options.remove("plug");
        }
        return options;
    }

    static Map<String, String> withoutCredentials(FenceDevice device) {
        Map<String, String> rest = identity(device);
        rest.keySet().removeAll(CREDENTIALS);
        return rest;
    }

    /** Each option under one spelling. */
    private static Map<String, String> canonical(Map<String, String> options) {
        var spelt = new HashMap<String, String>();
        options.forEach((name, value) -> spelt.put(canonical(name), value));
        return spelt;
    }

    private static String canonical(String name) {
        String plain = name.toLowerCase(Locale.ROOT).replace('-', '_');
        return OLDER_NAMES.getOrDefault(plain, plain);
    }
}
