package org.tiercel.drill.trial;

/** Which cloud a plan is run on. */
public enum Arm {
    STOCK,
    TIERCEL
}
