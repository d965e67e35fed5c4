package org.tiercel.app.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.tiercel.bus.Json;
import org.tiercel.spy.link.Run;

class DeadlinesCommandTest extends ServedCommands {
    @Test
    void showsEachStepInOrder() {
        assertThat(run(new DeadlinesCommand())).isEqualTo(new Run(0, """
                OPERATION  STEP          SAMPLES  USUAL  DEADLINE  SOURCE
                create     networking    40       2 s    4 min     learned
                stop       powering-off  3        -      3 min     configured
                """, ""));
    }

    @Test
    void printsTheShapeOfTheApi() throws IOException {
        assertThat(run(new DeadlinesCommand(), "--json").json().at("/items/0")).isEqualTo(Json.MAPPER.readTree("""
                {"operation": "create", "step": "networking", "samples": 40, "usual_seconds": 2.0,
                 "deadline_seconds": 240, "learned": true}"""));
    }
}
