package org.tiercel.rules;

import org.jspecify.annotations.Nullable;
import org.tiercel.core.Command;
import org.tiercel.core.Deadline;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Layer;
import org.tiercel.core.RequestTrace;

/** What the detectors want done. A null layer or trace is one to forget. */
public sealed interface Effect {
    record Report(FindingChange change) implements Effect {}

    record Ask(Command command) implements Effect {}

    record ShowLayer(String id, @Nullable Layer layer) implements Effect {}

    record ShowDeadline(String key, Deadline deadline) implements Effect {}

    record ShowTrace(String key, @Nullable RequestTrace trace) implements Effect {}
}
