package org.tiercel.alerts;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.tiercel.core.Ids;
import org.tiercel.core.Words;

/** How one kind of receiver wants to be told. */
interface Wording {
    /** The most messages that go in one post. */
    int batch();

    /** How long to wait for the rest of an incident, once its first message is due. */
    default Duration linger() {
        return Duration.ZERO;
    }

    /** Empty where these messages are nothing to this kind of receiver. */
    Optional<Post> tell(List<Message> messages);

    /** What a receiver that forgets is told again every minute. */
    default List<Post> remind(List<Message> open) {
        return List.of();
    }

    /** Shows a person that the receiver works. */
    Post test();

    default URI address(URI configured) {
        return configured;
    }

    static Post of(List<Message> messages, Supplier<Object> body) {
        return new Post(
                Ids.of("msg", messages.stream().map(Message::id).toList()),
                Words.count(messages.size(), "event"),
                body);
    }
}
