package org.tiercel.stacks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.security.MessageDigest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.stacks.software.UserData;
import org.tiercel.stacks.template.Part;

/**
 * Makes and checks guests' tokens. One names a stack and a server's mark, so it dies with that server.
 *
 * @param gateway as guests reach it; null where there is none
 */
record Passes(Vault vault, @Nullable URI gateway) {
    record Holder(String stack, String mark) {}

    UserData.Pass of(Revision revision, Part server) throws BadInput {
        if (gateway == null) {
            throw new BadInput("%s has software, which needs the guests' gateway. Set stacks.gateway.listen."
                    .formatted(server.name()));
        }
        String mark = revision.mark(server.name());
        return new UserData.Pass(
                gateway,
                revision.stack() + "~" + mark + "~" + vault.sign("token", revision.stack(), mark),
                vault.sign("boundary", mark).substring(0, 24));
    }

    Optional<Holder> check(String token) {
        String[] parts = token.split("~", -1);
        return parts.length == 3
                        && MessageDigest.isEqual(
                                parts[2].getBytes(UTF_8),
                                vault.sign("token", parts[0], parts[1]).getBytes(UTF_8))
                ? Optional.of(new Holder(parts[0], parts[1]))
                : Optional.empty();
    }
}
