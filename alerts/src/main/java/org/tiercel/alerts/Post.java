package org.tiercel.alerts;

import java.util.function.Supplier;

/**
 * One HTTP request to a receiver.
 *
 * @param what for the log
 * @param body is asked anew for each attempt
 */
record Post(String id, String what, Supplier<Object> body) {}
