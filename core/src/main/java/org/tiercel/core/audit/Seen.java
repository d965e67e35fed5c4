package org.tiercel.core.audit;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What Tiercel knows of one resource that no API tells.
 *
 * @param forgottenBy the id of the server that OpenStack was seen to make it for, where Tiercel also saw that server
 *     deleted, its build given up by the conductor, or the attach fail; only such a resource is reaped unasked
 * @param guestOn the hosts whose spies see the server's guest running now
 * @param noGuestOn the server's host, where its spy watches guests and now sees none of this server
 */
public record Seen(
        @Nullable String forgottenBy,
        List<String> guestOn,
        @Nullable String noGuestOn) {
    /** The detail of a finding that holds {@link #forgottenBy}. */
    public static final String FORGOTTEN_BY = "forgotten_by";

    public static final Seen NOTHING = new Seen(null, List.of(), null);
}
