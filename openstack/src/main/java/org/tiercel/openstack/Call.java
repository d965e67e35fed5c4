package org.tiercel.openstack;

import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;

/**
 * One HTTP request.
 *
 * @param changes whether it changes the cloud, and so must not be repeated
 * @param limit the most bytes that the answer may have
 * @param canWait whether it gives way to other calls, as a listing's do
 */
record Call(
        Service service,
        String method,
        URI url,
        Map<String, String> headers,
        @Nullable String body,
        boolean changes,
        int limit,
        boolean canWait) {
    static final int USUAL_LIMIT = 16 << 20;

    Call(
            Service service,
            String method,
            URI url,
            Map<String, String> headers,
            @Nullable String body,
            boolean changes,
            int limit) {
        this(service, method, url, headers, body, changes, limit, false);
    }

    static Call get(Service service, String url) {
        return new Call(service, "GET", URI.create(url), Map.of(), null, false, USUAL_LIMIT);
    }

    Call with(String header, String value) {
        var more = new HashMap<>(headers);
        more.put(header, value);
        return new Call(service, method, url, more, body, changes, limit, canWait);
    }

    Call at(URI elsewhere) {
        return new Call(service, method, elsewhere, headers, body, changes, limit, canWait);
    }

    Call upTo(int bytes) {
        return new Call(service, method, url, headers, body, changes, bytes, canWait);
    }

    Call givingWay() {
        return new Call(service, method, url, headers, body, changes, limit, true);
    }

    /** Such as {@code Nova at https://cloud.example:8774}. */
    String target() {
        return service.title() + " at " + Urls.origin(url);
    }

    /** Leaves out the headers and the body, which hold secrets. */
    @Override
    public String toString() {
        return method + " " + Words.shorten(url.getRawPath(), 160);
    }
}
