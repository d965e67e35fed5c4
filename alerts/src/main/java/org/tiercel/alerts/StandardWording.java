package org.tiercel.alerts;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Ids;
import org.tiercel.core.Words;
import org.tiercel.core.spot.SpotChange;

/** A post for each event, with the finding, the repair or the spot server as the API gives it. */
record StandardWording(Sender sender) implements Wording {
    private record Body(
            String type,
            Instant timestamp,
            String cloud,
            @Nullable String group,
            String url,
            Object data) {}

    @Override
    public int batch() {
        return 1;
    }

    @Override
    public Optional<Post> tell(List<Message> messages) {
        Message message = messages.get(0);
        if (message.type() == Message.Type.FINDING_UPDATED) {
            return Optional.empty();
        }
        var repair = message.repair();
        var body = new Body(
                message.name(),
                message.timestamp(),
                sender.cloud(),
                message.group(),
                repair != null ? sender.linkTo(repair) : sender.linkTo(requireNonNull(message.finding())),
                repair != null ? repair : requireNonNull(message.finding()));
        return Optional.of(new Post(message.id(), message.name(), () -> body));
    }

    Post tell(SpotChange change) {
        String name = "spot." + Words.of(change.type());
        var body = new Body(name, change.at(), sender.cloud(), null, sender.console() + "/#/spot", change.server());
        return new Post(Ids.of("msg", name, change.server().id(), change.at().toEpochMilli()), name, () -> body);
    }

    @Override
    public Post test() {
        var body = new Body("test", Instant.now(), sender.cloud(), null, sender.console() + "/", Map.of());
        return new Post(Ids.of("msg", UUID.randomUUID()), "a test", () -> body);
    }
}
