package org.tiercel.core.stack;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.tiercel.core.repair.Steering.Refusal;

/** An operator's hold on the stacks. Those methods that take a source may block for many seconds. */
public interface Stacks {
    /**
     * A template and all that it is read with.
     *
     * @param file what errors call it
     * @param files the text of each file that it names
     */
    record Source(String file, String template, Map<String, String> parameters, Map<String, String> files) {}

    /** Changes nothing. */
    StackPlan plan(String name, Source source) throws Refusal;

    /**
     * Returns once the new revision is in the log.
     *
     * @param consent the resources whose data may be lost
     */
    StackView up(String name, Source source, Set<String> consent) throws Refusal;

    StackView down(String name) throws Refusal;

    /** A template for Heat, whose guests Tiercel then coordinates under this name. */
    String compile(String name, Source source) throws Refusal;

    /** Makes again what has gone missing, unless the stack is past that revision or data would be lost. */
    StackView restore(String name, int revision) throws Refusal;

    /** By name. */
    List<StackView> stacks() throws Refusal;

    Optional<StackView> stack(String name) throws Refusal;
}
