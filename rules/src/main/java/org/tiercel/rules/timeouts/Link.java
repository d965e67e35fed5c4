package org.tiercel.rules.timeouts;

import java.util.List;

/**
 * A step of a request, and the steps that it waits for.
 *
 * @param values the settings that bound it, a line for each value that some host has
 */
public record Link(String step, List<String> values, List<Link> inside) {}
