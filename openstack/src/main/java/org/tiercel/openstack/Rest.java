package org.tiercel.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.CloudException.Outcome;
import org.tiercel.core.cloud.FloatingIp;

/** Reads by id, paged lists and changes, at the microversions that an audit needs. */
final class Rest {
    private static final int HALF_A_PAGE = 500;

    /** Placement lists all its providers in one answer, at about 1 kB each. */
    private static final int SURVEY_LIMIT = 64 << 20;

    private final CloudConfig config;
    private final Session session;
    private final Map<Service, Skew> skews = new ConcurrentHashMap<>();
    private final boolean surveying;
    private volatile boolean routes;

    Rest(CloudConfig config, Session session) {
        this(config, session, false);
    }

    private Rest(CloudConfig config, Session session, boolean surveying) {
        this.config = config;
        this.session = session;
        this.surveying = surveying;
    }

    /** Its calls give way to others, and their answers may be larger. */
    Rest forSurveys() {
        return new Rest(config, session, true);
    }

    boolean has(Service service) throws CloudException {
        return Catalog.has(service, config, session.token());
    }

    /**
     * To anyone but an administrator, a service shows one project's resources as if there were no others. A policy may
     * have another name for that role, so without it a call that only an administrator may make decides.
     */
    void requireAdmin(Service service) throws CloudException {
        if (session.token().isAdmin()) {
            return;
        }
        String path = switch (service) {
            case COMPUTE -> "/servers?all_tenants=1&limit=1";
            case NETWORK -> "/v2.0/quotas";
            case BLOCK_STORAGE -> "/os-services?binary=cinder-scheduler";
            case IMAGE -> "/v2/tasks?limit=1";
            case PLACEMENT, IDENTITY -> null;
        };
        if (path == null) {
            return;
        }
        Reply reply = exchange(service, "GET", path, null);
        if (reply.status() == 403) {
            throw new CloudException(
                    Outcome.REFUSED,
                    service.title() + " shows Tiercel only its own project. Its user needs the admin role");
        }
        session.require(reply);
    }

    /** Empty only where Nova or Placement itself says that there is no such thing. */
    Optional<NovaJson> getIfThere(Service service, String path) throws CloudException {
        Reply reply = exchange(service, "GET", path, null);
        return reply.saysNotFound() ? Optional.empty() : Optional.of(read(reply));
    }

    /** With the consumer's type, where Placement is new enough to know of types. */
    NovaJson allocationsOf(String consumerId) throws CloudException {
        Call call = call(Service.PLACEMENT, "GET", "/allocations/" + OpenStack.segment(consumerId), null);
        Reply reply = session.exchange(call.with("OpenStack-API-Version", "placement 1.38"));
        return read(reply.status() == 406 ? session.exchange(call) : reply);
    }

    List<Attachment> attachments(String filter) throws CloudException {
        var found = new ArrayList<Attachment>();
        attachments(filter, found::add);
        return found;
    }

    /** Cinder cuts this list short like any other, but gives no link to the rest. */
    void attachments(String filter, Consumer<Attachment> taker) throws CloudException {
        String path = "/attachments/detail?all_tenants=1" + filter;
        var ids = new HashSet<String>();
        String next = path;
        while (true) {
            List<Attachment> page = list(Service.BLOCK_STORAGE, next, "attachments", Rows::attachment);
            if (page.isEmpty()) {
                return;
            }
            int before = ids.size();
            for (Attachment one : page) {
                if (ids.add(one.id())) {
                    taker.accept(one);
                }
            }
            if (ids.size() == before) {
                throw new CloudException(Outcome.UNKNOWN, "Cinder's pages of attachments go round in a circle");
            }
            next = path + "&marker=" + Urls.escape(page.get(page.size() - 1).id());
        }
    }

    NovaJson get(Service service, String path) throws CloudException {
        return read(exchange(service, "GET", path, null));
    }

    /** Null only where the service's own 404 names the id, which a proxy's does not. */
    <T> @Nullable T find(Service service, String folder, String id, String key, NovaJson.Row<T> reader)
            throws CloudException {
        requireAdmin(service);
        Reply reply = exchange(service, "GET", folder + "/" + OpenStack.segment(id), null);
        boolean own = service == Service.IMAGE
                ? reply.text().contains("No image found")
                : reply.json().isObject();
        if (reply.status() == 404 && own && reply.text().contains(id)) {
            return null;
        }
        NovaJson answer = read(reply);
        return reader.read(answer, key.isEmpty() ? answer.root() : answer.object(key));
    }

    <T> List<T> list(Service service, String path, String key, NovaJson.Row<T> reader) throws CloudException {
        var rows = new ArrayList<T>();
        var markers = new HashSet<String>();
        String next = path;
        while (true) {
            NovaJson page = get(service, next);
            for (JsonNode row : page.list(page.root(), key)) {
                rows.add(reader.read(page, row));
            }
            Optional<String> marker = service == Service.IMAGE
                    ? Urls.marker(page.root().path("next").asText())
                    : page.next(key + "_links");
            if (marker.isEmpty()) {
                return List.copyOf(rows);
            }
            if (!markers.add(marker.get())) {
                throw new CloudException(
                        Outcome.UNKNOWN, service.title() + "'s pages of " + key + " go round in a circle");
            }
            next = path + (path.contains("?") ? "&" : "?") + "marker=" + Urls.escape(marker.get());
        }
    }

    /**
     * Nova takes hidden migrations, and hypervisors that have no service, out of a page that it has already cut. The
     * page then seems to be the last, and has no link to the next.
     */
    <T> List<T> thinned(String path, String key, String idKey, NovaJson.Row<T> reader) throws CloudException {
        var rows = new ArrayList<T>();
        var markers = new HashSet<String>();
        String next = path;
        while (true) {
            NovaJson page = get(Service.COMPUTE, next);
            JsonNode listed = page.list(page.root(), key);
            for (JsonNode row : listed) {
                rows.add(reader.read(page, row));
            }
            Optional<String> link = page.next(key + "_links");
            if (link.isEmpty() && listed.size() < HALF_A_PAGE) {
                return List.copyOf(rows);
            }
            String marker = link.isPresent() ? link.get() : page.text(listed.get(listed.size() - 1), idKey);
            if (!markers.add(marker)) {
                throw new CloudException(
                        CloudException.Outcome.UNKNOWN, "Nova's pages of " + key + " go round in a circle");
            }
            next = path + (path.contains("?") ? "&" : "?") + "marker=" + Urls.escape(marker);
        }
    }

    /** A Neutron without routers has no floating IPs, and no such path. */
    List<FloatingIp> floatingIps(String filter) throws CloudException {
        if (!routes) {
            routes = list(Service.NETWORK, "/v2.0/extensions", "extensions", (in, row) -> in.text(row, "alias"))
                    .contains("router");
        }
        return routes
                ? list(Service.NETWORK, "/v2.0/floatingips?" + filter, "floatingips", Rows::floatingIp)
                : List.of();
    }

    Optional<String> send(Fix fix) throws CloudException {
        Act act = fix.act();
        if (!act.isRest()) {
            throw new IllegalArgumentException(act + " is no call of OpenStack's");
        }
        String body = fix.body() == null ? act.body() : fix.body();
        String path =
                fix.path(OpenStack.segment(fix.id()), fix.parentId() == null ? "" : OpenStack.segment(fix.parentId()));
        Call call = call(Service.ofType(act.service()), act.method(), path, body);
        if (act == Act.EXTEND_VOLUME) {
            // Earlier microversions extend no volume that is in use.
            call = call.with("OpenStack-API-Version", "volume 3.42");
        }
        if (fix.revision() != null) {
            call = call.with("If-Match", "revision_number=" + fix.revision());
        }
        return session.require(session.exchange(call)).requestId();
    }

    private NovaJson read(Reply reply) throws CloudException {
        return new NovaJson(
                session.require(reply),
                skews.computeIfAbsent(reply.call().service(), service -> new Skew())
                        .of(reply));
    }

    private Reply exchange(Service service, String method, String path, @Nullable String body) throws CloudException {
        Call call = call(service, method, path, body);
        return session.exchange(surveying ? call.givingWay().upTo(SURVEY_LIMIT) : call);
    }

    Call call(Service service, String method, String path, @Nullable String body) throws CloudException {
        if (service == Service.COMPUTE) {
            return session.endpoint(service).call(method, path, body);
        }
        String url = Catalog.url(service, config, session.token());
        if (service == Service.NETWORK || service == Service.IMAGE) {
            url = url.replaceFirst("/v2(\\.0)?$", "");
        }
        // The first with consumer generations, and the first with attachments.
        Map<String, String> headers = switch (service) {
            case PLACEMENT -> Map.of("OpenStack-API-Version", "placement 1.28");
            case BLOCK_STORAGE -> Map.of("OpenStack-API-Version", "volume 3.27");
            default -> Map.of();
        };
        return new Call(
                service, method, URI.create(url + path), headers, body, !method.equals("GET"), Call.USUAL_LIMIT);
    }
}
