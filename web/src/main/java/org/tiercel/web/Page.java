package org.tiercel.web;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every list in the API.
 *
 * @param next the cursor of the page that follows; null on the last
 */
public record Page<T>(List<T> items, @Nullable String next) {}
