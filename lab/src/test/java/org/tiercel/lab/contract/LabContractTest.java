package org.tiercel.lab.contract;

import com.rabbitmq.client.ConnectionFactory;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.tiercel.lab.Lab;
import org.tiercel.lab.LabExtension;
import org.tiercel.oslo.RabbitBroker;
import org.tiercel.oslo.TransportUrl;

@ExtendWith(LabExtension.class)
@Tag("long")
@Tag("faults")
class LabContractTest extends CloudContract implements Faults {
    private Lab lab;

    @BeforeAll
    void connect(Lab lab) throws Exception {
        this.lab = lab;
        var broker = new RabbitBroker(TransportUrl.parse(lab.busUrl()), new RabbitBroker.Options(null, false));
        connect(broker, lab.environment(), lab.nova(), lab.novaAsDemo(), this);
    }

    /** Left alone, it would collect a copy of everything that later tests do. */
    @AfterAll
    void deleteTheTapsQueue() throws Exception {
        if (lab != null) {
            var factory = new ConnectionFactory();
            factory.setUri(lab.busUrl().replace("rabbit:", "amqp:") + "%2f");
            try (var connection = factory.newConnection()) {
                connection.createChannel().queueDelete(Tap.QUEUE);
            }
        }
    }

    @Override
    public void inject(String command, String target) {
        lab.run(command, target);
        if (command.equals("bind") && target.equals("conductor")) {
            lab.restartComputes();
        }
    }

    @Override
    public Map<String, String> guests() {
        return lab.guests();
    }

    @Override
    public void awaitHeld(String step) {
        lab.run("held", step);
    }
}
