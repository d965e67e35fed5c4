package org.tiercel.web;

import org.tiercel.core.Trail;

/** Who sent a request. */
record Caller(String user, Role role, Trail.Method method) {
    /** Everyone, where no authentication is set. */
    static final Caller LOCAL = new Caller("local", Role.OPERATOR, Trail.Method.NONE);
}
