package org.tiercel.core.audit;

/**
 * Something that a survey could not see, and so makes no claim about.
 *
 * @param what such as {@code ports} or {@code the servers of a cell}
 */
public record Gap(String what, String why) {}
