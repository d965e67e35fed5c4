package org.tiercel.spy.caps;

import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Outcome;

/** The caps of a host's guests. */
@FunctionalInterface
public interface Caps {
    /** Returns once they are in force, or cannot be. */
    Outcome hold(Order.Cap order) throws InterruptedException;
}
