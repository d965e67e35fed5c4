package org.tiercel.stacks.software;

import java.time.Instant;
import java.util.Map;
import org.tiercel.core.stack.StackView;

/**
 * A component's last word.
 *
 * @param state waiting, running, done or failed
 */
public record Progress(
        StackView.Component.Stage state, Instant since, Map<String, String> values, String why, String output) {}
