package org.tiercel.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.cloud.Cloud.Coverage;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.CloudException.Outcome;
import org.tiercel.core.cloud.Resident;
import org.tiercel.core.cloud.Server;

/** Lists the servers of all projects, a page at a time, and tells whether a cell may be missing. */
record ServerListing(Session session, Skew skew) {
    private static final String SERVERS = "/servers/detail?all_tenants=1";

    /** A thousand servers, each with the 64 kB of user data that Nova allows. */
    private static final int SERVER_PAGE_LIMIT = 96 << 20;

    /** Nova asks each cell in turn for this, and skips none. No project has the id, so the answer is empty. */
    static final String EVERY_CELL =
            "/os-simple-tenant-usage/00000000000000000000000000000000?start=2001-01-01T00:00:00&end=2001-01-02T00:00:00";

    /** A change is stamped by a conductor's clock, and before it is committed. */
    private static final Duration CHANGES_OVERLAP = Duration.ofMinutes(10);

    /**
     * @param filter with any, even a limit, Nova leaves out the servers of a cell that is down without a word
     * @return how many were passed over, since Nova does not know their state
     */
    int all(String filter, BiConsumer<Server, JsonNode> each) throws CloudException {
        var pages = new Pages(SERVERS + filter, "servers_links");
        int unknown = 0;
        while (pages.hasNext()) {
            NovaJson page = read(get(pages.path()).upTo(SERVER_PAGE_LIMIT).givingWay());
            for (JsonNode row : page.list(page.root(), "servers")) {
                if (NovaJson.isUnknown(row)) {
                    unknown++;
                } else {
                    each.accept(page.server(row), row);
                }
            }
            pages.advance(page);
        }
        return unknown;
    }

    Coverage changed(Instant since, Consumer<Server> each) throws CloudException {
        Coverage before = cells();
        if (before == Coverage.NONE) {
            return before;
        }
        BiConsumer<Server, JsonNode> passOn = (server, row) -> each.accept(server);
        // A server that is new to its cell has no time of change yet.
        int unknown = all(changedSince(since), passOn) + all("&vm_state=building", passOn);
        return unknown == 0 && before == Coverage.EVERY_CELL ? cells() : Coverage.SOME_CELLS;
    }

    /** @param since null for all */
    void rows(@Nullable Instant since, Consumer<JsonNode> each) throws CloudException {
        all(since == null ? "" : changedSince(since), (server, row) -> each.accept(row));
    }

    /** A repair waits for this, so it does not give way to other calls. */
    List<Resident> residents(String host) throws CloudException {
        var pages = new Pages(SERVERS + "&host=" + Urls.escape(host), "servers_links");
        var residents = new ArrayList<Resident>();
        while (pages.hasNext()) {
            NovaJson page = read(get(pages.path()).upTo(SERVER_PAGE_LIMIT));
            for (JsonNode row : page.list(page.root(), "servers")) {
                residents.add(page.resident(row));
            }
            pages.advance(page);
        }
        // Nova drops, without a word, a filter that the caller may not use.
        return residents.stream()
                .filter(resident -> host.equals(resident.server().host()))
                .toList();
    }

    /** Build requests come first, and hide their servers. They have no row in a cell to make an instance name from. */
    boolean showsBuildRequest(String serverId) throws CloudException {
        NovaJson page = read(get(SERVERS + "&vm_state=building&uuid=" + Urls.escape(serverId))
                .upTo(SERVER_PAGE_LIMIT));
        for (JsonNode row : page.list(page.root(), "servers")) {
            if (serverId.equals(row.path("id").textValue())) {
                return "".equals(row.path("OS-EXT-SRV-ATTR:instance_name").textValue());
            }
        }
        return false;
    }

    Coverage cells() {
        try {
            read(get(EVERY_CELL));
            return Coverage.EVERY_CELL;
        } catch (CloudException e) {
            return e.outcome() == Outcome.REFUSED ? Coverage.NONE : Coverage.SOME_CELLS;
        }
    }

    private String changedSince(Instant since) {
        Instant from = skew.theirs(since).minus(CHANGES_OVERLAP).truncatedTo(ChronoUnit.SECONDS);
        return "&changes-since=" + Urls.escape(from.toString());
    }

    private Call get(String path) throws CloudException {
        return session.endpoint(Service.COMPUTE).call("GET", path, null);
    }

    private NovaJson read(Call call) throws CloudException {
        Reply reply = session.exchange(call);
        return new NovaJson(session.require(reply), skew.of(reply));
    }
}
