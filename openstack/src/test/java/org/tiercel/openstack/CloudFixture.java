package org.tiercel.openstack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.tiercel.core.Budget;
import org.tiercel.core.cloud.CloudException;

/** A client of a mock cloud, on a clock that the test moves. */
abstract class CloudFixture {
    static final String SERVER = "GET " + MockCloud.NOVA + "/servers/s1";
    static final String COMPUTES = "GET " + MockCloud.NOVA + "/os-services?binary=nova-compute";
    static final MockCloud.Answer NO_COMPUTES = MockCloud.json(200, "{'services': []}");
    static final MockCloud.Answer NOT_FOUND =
            MockCloud.json(404, "{'itemNotFound': {'code': 404, 'message': 'Instance s1 could not be found.'}}");

    final List<Duration> waits = new CopyOnWriteArrayList<>();
    final List<String> counted = new CopyOnWriteArrayList<>();
    final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
    MockCloud mock;
    OpenStack cloud;

    @BeforeEach
    void start() throws Exception {
        mock = new MockCloud();
        cloud = client(mock.config());
    }

    @AfterEach
    void stop() {
        mock.close();
    }

    OpenStack client(CloudConfig config) {
        return client(config, Duration.ofSeconds(20), new Budget(1000, Duration.ofSeconds(1)));
    }

    OpenStack client(CloudConfig config, Duration timeout, Budget budget) {
        return new OpenStack(
                config, timeout, budget, (counter, labels) -> counted.add(String.join(" ", labels)), new Time() {
                    @Override
                    public Instant now() {
                        return now.get();
                    }

                    @Override
                    public void sleep(Duration duration) {
                        waits.add(duration);
                        pass(duration);
                    }
                });
    }

    void pass(Duration duration) {
        now.updateAndGet(time -> time.plus(duration));
    }

    /** The failure, which must be one line with no secret. */
    static CloudException failure(ThrowingCallable call) {
        CloudException failure = catchThrowableOfType(CloudException.class, call);
        assertThat(failure).isNotNull();
        assertThat(failure.getMessage()).doesNotContain("\n", "\u001b", "secret-token", MockCloud.PASSWORD);
        return failure;
    }
}
