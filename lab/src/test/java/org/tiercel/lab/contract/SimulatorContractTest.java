package org.tiercel.lab.contract;

import static org.awaitility.Awaitility.await;

import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.tiercel.lab.Nova;
import org.tiercel.simulator.SimulatedCloud;

class SimulatorContractTest extends CloudContract implements Faults {
    private final SimulatedCloud cloud = SimulatedCloud.start(1, 3);

    @BeforeAll
    void connect() throws Exception {
        connect(
                cloud.broker(),
                cloud.environment(),
                new Nova(cloud.environment()),
                new Nova(cloud.environmentAsDemo()),
                this);
    }

    @AfterAll
    void close() {
        cloud.close();
    }

    @Override
    public void inject(String command, String target) {
        switch (command) {
            case "unbind" -> cloud.unbind(target);
            case "bind" -> cloud.bind(target);
            case "kill" -> cloud.kill(target);
            case "start" -> cloud.startService(target);
            case "freeze" -> cloud.freeze(target);
            case "thaw" -> cloud.thaw(target);
            case "hold" -> cloud.hold(target);
            case "release" -> cloud.release(target);
            default -> throw new IllegalArgumentException(command);
        }
    }

    @Override
    public Map<String, String> guests() {
        return cloud.guests();
    }

    @Override
    public void awaitHeld(String step) {
        await().atMost(Tap.PATIENCE).until(() -> !cloud.held(step).isEmpty());
    }
}
