package org.tiercel.app.architecture.offenders.core;

import org.slf4j.Logger;
import org.tiercel.app.architecture.offenders.rules.Impure;

public record Upward(Impure impure, Logger library) {}
