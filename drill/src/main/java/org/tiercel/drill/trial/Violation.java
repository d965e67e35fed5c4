package org.tiercel.drill.trial;

/** A specification that does not hold. */
public record Violation(Rule rule, Category category, String text) {
    public enum Rule {
        LATE_ANSWER,
        WRONG_BLAME,
        UNSTABLE,
        UNTRUE,
        LEAK,
        BROKEN_SERVICE
    }

    /** The kinds of bug in the work of Ju et al., so far as what can be seen from outside tells them apart. */
    public enum Category {
        TIMEOUT,
        RETURN_CODE,
        STATE_TRANSITION,
        PERIODIC_CHECK,
        CROSS_LAYER,
        UNSORTED
    }

    /** An answer, once given, cannot be mended. */
    public boolean isLasting() {
        return rule != Rule.LATE_ANSWER && rule != Rule.WRONG_BLAME;
    }
}
