package org.tiercel.drill.plan;

/** What a user asks for in a drill. */
public enum Request {
    CREATE,
    DELETE,
    STOP,
    RESIZE,
    ATTACH
}
