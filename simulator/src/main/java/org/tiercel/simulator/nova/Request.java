package org.tiercel.simulator.nova;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;
import org.tiercel.simulator.base.Templates;
import org.tiercel.simulator.broker.Router;

/** A cast or call that a service has taken from its queue. */
record Request(Oslo oslo, JsonNode message) {
    String method() {
        return message.path("method").asText();
    }

    JsonNode arguments() {
        return message.path("args");
    }

    Context context() {
        return Context.in(message);
    }

    RemoteError unknownMethod() {
        return new RemoteError("NoSuchMethod", "Endpoint does not support RPC method " + method());
    }

    void answer(@Nullable JsonNode result) {
        reply(result, null);
    }

    void fail(RemoteError error) {
        reply(null, error.serialize());
    }

    /** A cast gets none. */
    private void reply(@Nullable JsonNode result, @Nullable String failure) {
        if (message.hasNonNull("_msg_id")) {
            ObjectNode reply = Templates.object().set("result", result);
            reply.put("failure", failure).put("ending", true).set("_msg_id", message.get("_msg_id"));
            oslo.send(Router.DEFAULT, message.path("_reply_q").asText(), reply, Oslo.FOR_EVER);
        }
    }
}
