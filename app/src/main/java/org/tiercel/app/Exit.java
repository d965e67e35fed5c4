package org.tiercel.app;

/** Exit statuses, the same for every command. */
public final class Exit {
    public static final int SUCCESS = 0;
    public static final int PROBLEMS = 1;
    public static final int BAD_INPUT = 2;
    public static final int UNREACHABLE = 3;

    /** A fault of Tiercel's own, which must not pass for "problems found". */
    static final int BUG = 70;

    private Exit() {}
}
