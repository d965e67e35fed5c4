package org.tiercel.drill.wire;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;

/** The messages of one request, as they pass. Safe for many threads. */
public final class Flow {
    /** The role of any compute but the one that the server starts on. */
    public static final String OTHER_COMPUTE = "other-compute";

    /** By then, a caller with the usual timeout has given up. */
    private static final Duration OPEN_AT_MOST = Duration.ofSeconds(65);

    private static final int MOST_MESSAGES = 2000;
    private static final int LONGEST_LABEL = 120;

    final String requestId;
    private final String token;
    private final String home;
    private final AtomicReference<@Nullable Trap> trap;
    private final List<Message> messages = new ArrayList<>();
    private final Map<String, Message> byWireId = new ConcurrentHashMap<>();
    private final Set<Service> engaged = ConcurrentHashMap.newKeySet();
    private volatile Instant lastSign = Instant.now();

    /**
     * @param requestId the global one, which OpenStack passes from service to service
     * @param token used for this request alone
     * @param home the host that the server starts on
     */
    public Flow(String requestId, String token, String home, @Nullable Trap trap) {
        this.requestId = requestId;
        this.token = token;
        this.home = home;
        this.trap = new AtomicReference<>(trap);
    }

    public String role(Service service) {
        return service.isCompute() && !service.host().equals(home) ? OTHER_COMPUTE : service.program();
    }

    public synchronized List<Message> messages() {
        return List.copyOf(messages);
    }

    /** Whether nothing has passed for that long, and nobody waits for anything. */
    public boolean isQuietFor(Duration time) {
        Instant now = Instant.now();
        return lastSign.plus(time).isBefore(now)
                && messages().stream()
                        .noneMatch(message -> message.open
                                && message.sentAt.plus(OPEN_AT_MOST).isAfter(now));
    }

    /** The first call that its sender still waits for. */
    public Optional<Message> unanswered() {
        return messages().stream()
                .filter(message -> message.open && !message.place.kind().isOnTheBus())
                .findFirst();
    }

    /** A dead service waits for nothing. */
    public void crashed(Service service) {
        messages().stream().filter(message -> message.sender.equals(service)).forEach(Message::close);
    }

    /** @return false where it has been sprung already */
    public boolean disarm() {
        return trap.getAndSet(null) != null;
    }

    boolean isToken(@Nullable String header) {
        return token.equals(header);
    }

    /** Whether the request has reached it. */
    boolean engages(Service service) {
        return engaged.contains(service);
    }

    synchronized Message sent(Service sender, Service via, Place.Kind kind, String text) {
        String label = Words.printable(Words.shorten(text, LONGEST_LABEL));
        var first = new Place(role(sender), role(via), kind, label, 1);
        long earlier = messages.stream()
                .map(message -> message.place)
                .filter(place -> first.equals(new Place(place.sender(), place.via(), place.kind(), place.label(), 1)))
                .count();
        var message =
                new Message(this, new Place(first.sender(), first.via(), kind, label, (int) earlier + 1), sender, via);
        if (messages.size() < MOST_MESSAGES) {
            messages.add(message);
        }
        return message;
    }

    void name(String wireId, Message message) {
        byWireId.put(wireId, message);
    }

    Optional<Message> named(String wireId) {
        return Optional.ofNullable(byWireId.get(wireId));
    }

    Trap.Fate reach(Message message, Message.Stage stage) {
        lastSign = Instant.now();
        if (stage == Message.Stage.DELIVER) {
            message.receiver().ifPresent(engaged::add);
        }
        Trap armed = trap.get();
        return armed != null && armed.awaits(message.place, stage) && trap.compareAndSet(armed, null)
                ? armed.spring(message)
                : Trap.Fate.PASS;
    }
}
