package org.tiercel.rules.timeouts;

import org.jspecify.annotations.Nullable;

/**
 * The value that OpenStack would use for a setting. It holds no text from the file that could be a secret.
 *
 * @param value null for no limit
 * @param file null for a default
 * @param derived whether the value is written in terms of other options
 * @param prefix what stands before the number when the option is written anew; null if that cannot be shown
 */
public record Reading(
        Setting setting,
        @Nullable Double value,
        @Nullable String file,
        int line,
        boolean derived,
        @Nullable String prefix) {

    public static Reading byDefault(Setting setting) {
        return new Reading(setting, setting.byDefault(), null, 0, false, "");
    }

    /** Zero where there is none. */
    double number() {
        return value == null ? 0 : value;
    }

    /** Whether it puts an end to a wait. */
    boolean bounds() {
        return number() > 0;
    }

    String spelt() {
        return value == null ? "none" : setting.spell(value);
    }

    public String origin() {
        return file == null ? "default" : file + ":" + line;
    }

    String described() {
        return "%s = %s (%s)".formatted(setting.label(), spelt(), origin());
    }
}
