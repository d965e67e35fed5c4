package org.tiercel.app.settings;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.tiercel.spy.SpyOptions;

/** @param pass the file; null for a spy that reports to a Tiercel on its own machine */
public record SpySettings(SpyOptions options, @Nullable Path pass) {}
