package org.tiercel.web;

import static java.util.Objects.requireNonNullElse;

import io.netty.util.NetUtil;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.net.InetAddress;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Keeps other sites' pages out of the API. A page can reach even loopback through the
 * operator's browser in two ways: under its own name, pointed at 127.0.0.1, or by a form that it sends blind.
 */
final class SiteGuard {
    private static final Pattern HOST = Pattern.compile("(\\[[^\\]]+\\]|[^:]+)(:[0-9]{1,5})?");
    private static final List<String> PROXY_MARKS = List.of("Forwarded", "X-Forwarded-For", "X-Real-IP", "Via");

    private SiteGuard() {}

    static void check(HttpServerRequest request, Access access) {
        String host = request.getHeader("Host");
        // A page under its own name has neither a token nor the session's cookie.
        if (!access.authenticates() && host != null && !isLoopback(host)) {
            throw new ApiError(
                    403, "the Host header must be localhost or a loopback address, not " + ApiError.quote(host));
        }
        if (request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD)) {
            return;
        }
        // A page on another port of localhost is "same-site", and foreign all the same.
        String origin = request.getHeader("Origin");
        String site = request.getHeader("Sec-Fetch-Site");
        if ((origin != null && !isOwn(origin, request, access))
                || (site != null && !site.equals("same-origin") && !site.equals("none"))) {
            throw new ApiError(403, "a page of another site may not steer Tiercel");
        }
    }

    private static boolean isOwn(String origin, HttpServerRequest request, Access access) {
        String host = request.getHeader("Host");
        return origin.equalsIgnoreCase("https://" + host)
                || (!request.isSSL() && origin.equalsIgnoreCase("http://" + host))
                || (access.publicUrl() != null
                        && origin.equalsIgnoreCase(access.publicUrl().toString()));
    }

    /** A reverse proxy connects from loopback too, for callers who may be anywhere. */
    static boolean isLocal(HttpServerRequest request) {
        InetAddress peer = NetUtil.createInetAddressFromIpAddressString(
                request.remoteAddress().hostAddress());
        return peer != null
                && peer.isLoopbackAddress()
                && isLoopback(requireNonNullElse(request.getHeader("Host"), "localhost"))
                && PROXY_MARKS.stream().noneMatch(request.headers()::contains);
    }

    /** Never asks the DNS, which is what the other site controls. */
    private static boolean isLoopback(String header) {
        var parts = HOST.matcher(header);
        if (!parts.matches()) {
            return false;
        }
        String name = parts.group(1);
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(name);
        return literal != null ? literal.isLoopbackAddress() : name.matches("(?i)(ip6-)?localhost\\.?");
    }
}
