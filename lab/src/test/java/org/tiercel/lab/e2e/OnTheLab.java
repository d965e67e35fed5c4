package org.tiercel.lab.e2e;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.lab.Lab;

/** A new Tiercel for each test, on {@code auto} and otherwise with the defaults, and no spies. */
abstract class OnTheLab extends Scene {
    @BeforeEach
    void prepare(Lab lab, @TempDir Path folder) throws IOException {
        open(lab, folder);
    }

    @AfterEach
    void leaveTheLabAsItWas(TestInfo test) throws IOException {
        if (tiercel == null) {
            return;
        }
        close();
        keepLog(test, tiercel.log());
        undoFaults();
        deleteServers();
    }
}
