package org.tiercel.drill.trial;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.tiercel.core.cloud.CloudException;

/** Tries again until something holds. */
final class Patience {
    private static final Duration PAUSE = Duration.ofMillis(300);

    interface Attempt {
        /** @return what does not hold yet */
        Optional<String> make() throws CloudException, IOException, InterruptedException;
    }

    private Patience() {}

    /** @return what still did not hold at the deadline. A call that fails counts as that. */
    static Optional<String> upTo(Duration time, Attempt attempt) throws InterruptedException {
        Instant deadline = Instant.now().plus(time);
        while (true) {
            Optional<String> obstacle;
            try {
                obstacle = attempt.make();
            } catch (CloudException | IOException e) {
                obstacle = Optional.of(String.valueOf(e.getMessage()));
            }
            if (obstacle.isEmpty() || Instant.now().isAfter(deadline)) {
                return obstacle;
            }
            Thread.sleep(PAUSE.toMillis());
        }
    }
}
