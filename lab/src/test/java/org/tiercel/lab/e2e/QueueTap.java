package org.tiercel.lab.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.tiercel.lab.Lab;

/** Copies what is sent to one of Nova's queues, and can have the broker drop it. Closing binds the queue again. */
final class QueueTap implements AutoCloseable {
    private final String queue;
    private final Connection connection;
    private final Channel channel;
    private final List<String> seen = new CopyOnWriteArrayList<>();

    QueueTap(Lab lab, String queue) throws Exception {
        this.queue = queue;
        var factory = new ConnectionFactory();
        factory.setUri(lab.busUrl().replace("rabbit:", "amqp:") + "%2f");
        connection = factory.newConnection();
        channel = connection.createChannel();
        String copies = channel.queueDeclare().getQueue();
        channel.queueBind(copies, "nova", queue);
        channel.basicConsume(copies, true, (tag, copy) -> seen.add(new String(copy.getBody(), UTF_8)), tag -> {});
    }

    void unbind() throws IOException {
        channel.queueUnbind(queue, "nova", queue);
    }

    void awaitMessage(String method, String serverId) {
        await().atMost(Tiercel.PATIENCE)
                .until(() -> seen.stream().anyMatch(body -> body.contains(method) && body.contains(serverId)));
    }

    @Override
    public void close() throws IOException {
        try (connection) {
            channel.queueBind(queue, "nova", queue);
        }
    }
}
