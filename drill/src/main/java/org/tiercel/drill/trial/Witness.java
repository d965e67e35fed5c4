package org.tiercel.drill.trial;

import java.io.IOException;
import java.util.List;

/** The Tiercel that is on trial, as its API shows it. */
public interface Witness {
    /** Whether it watches, sees no failed layer, and runs no repair. */
    boolean isCalm() throws IOException, InterruptedException;

    List<Result.Claim> findings() throws IOException, InterruptedException;

    List<Result.Deed> repairs() throws IOException, InterruptedException;
}
