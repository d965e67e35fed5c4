package org.tiercel.app.architecture.offenders.bus;

import java.util.List;
import org.tiercel.app.architecture.offenders.core.Upward;
import org.tiercel.app.architecture.offenders.rules.Impure;

public record Sideways(List<Impure> impure, Upward lower) {}
