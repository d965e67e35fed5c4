package org.tiercel.oslo;

import java.util.Optional;

/**
 * A call to the {@code ping} of the base API that every Nova service serves. It needs no setting and no token, touches
 * no database, and leaves no line in the service's log.
 */
public final class Ping {
    private Ping() {}

    public static byte[] call(String id, String replyQueue) {
        var message = Envelope.newMessage()
                .put("method", "ping")
                .put("namespace", "baseapi")
                .put("version", "1.0")
                .put("_msg_id", id)
                .put("_reply_q", replyQueue)
                .put("_unique_id", id)
                // Saves the service a look at its policy.
                .put("_context_is_admin", false);
        message.putObject("args").put("arg", "tiercel");
        return Envelope.seal(message);
    }

    /** Cinder has no ping. It answers that it lacks this method, and by its ending does not log that as an error. */
    public static byte[] callOfCinder(String id, String replyQueue) {
        var message = Envelope.newMessage()
                .put("method", "tiercel_ping_ignore_errors")
                .put("version", "3.0")
                .put("_msg_id", id)
                .put("_reply_q", replyQueue)
                .put("_unique_id", id)
                .put("_context_is_admin", false);
        message.putObject("args");
        return Envelope.seal(message);
    }

    /** The id of the call that this answers. Even an error shows that the service's loop is alive. */
    public static Optional<String> answered(byte[] reply) {
        try {
            return Optional.ofNullable(
                    Envelope.open(Envelope.parse(reply)).path("_msg_id").textValue());
        } catch (Envelope.Unreadable e) {
            return Optional.empty();
        }
    }
}
