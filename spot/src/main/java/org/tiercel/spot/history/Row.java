package org.tiercel.spot.history;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The texts of a quote, which can only be read together with those of the file's other rows. */
record Row(int line, @Nullable String time, List<String> labels, Map<String, String> others, String price) {}
