package org.tiercel.app.settings;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the command line of {@code tiercel spy} adds to its settings file.
 *
 * @param watches each {@code LAYER=TEXT}
 * @param defaultHost asked only where nothing else names the host
 */
public record SpyArguments(
        @Nullable Path config,
        @Nullable String host,
        List<String> watches,
        Map<String, String> environment,
        Supplier<String> defaultHost) {}
