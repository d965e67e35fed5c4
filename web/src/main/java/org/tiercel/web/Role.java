package org.tiercel.web;

/** What a caller may do. Each includes those before it. */
public enum Role {
    VIEWER,
    OPERATOR;

    boolean includes(Role other) {
        return compareTo(other) >= 0;
    }
}
