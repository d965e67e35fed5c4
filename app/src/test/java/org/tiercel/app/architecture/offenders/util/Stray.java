package org.tiercel.app.architecture.offenders.util;

public record Stray() {}
