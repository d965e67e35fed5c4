package org.tiercel.core.audit;

/**
 * Something that a survey could not see, and so makes no claim about.
 *
 * @param what such as {@code ports} or {@code the servers of a cell}
 */
public record Gap(String what, String why) {
    public static final String SERVERS = "servers";
    public static final String CELL = "the servers of a cell";
    public static final String MIGRATIONS = "migrations";
    public static final String PROVIDERS = "providers";
    public static final String ALLOCATIONS = "allocations";
    public static final String ATTACHMENTS = "attachments";
}
