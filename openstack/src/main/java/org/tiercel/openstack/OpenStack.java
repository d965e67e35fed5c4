package org.tiercel.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Budget;
import org.tiercel.core.Meters;
import org.tiercel.core.Words;
import org.tiercel.core.audit.Examiner;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Cloud;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.CloudException.Outcome;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.Hosts;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Resident;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.ServiceRecord;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.cloud.Tokens;

/** A real cloud, through the REST APIs of Keystone, Nova and Placement. */
public final class OpenStack implements Cloud, Hosts {
    private static final Set<String> STARTS_NO_TASK = Set.of("lock", "unlock", "resetState");

    private final CloudConfig config;
    private final Transport transport;
    private final Session session;
    private final Skew skew = new Skew();
    private final ServerListing listing;

    /**
     * Connects to nothing until the first call.
     *
     * @param timeout for each HTTP request, from connecting to the last byte of its answer
     * @param budget charged for each HTTP request
     */
    public OpenStack(CloudConfig config, Duration timeout, Budget budget, Meters meters) {
        this(config, timeout, budget, meters, Time.SYSTEM);
    }

    OpenStack(CloudConfig config, Duration timeout, Budget budget, Meters meters, Time time) {
        this.config = config;
        transport = new Transport(config, timeout, budget, meters, time);
        session = new Session(config, transport, time);
        listing = new ServerListing(session, skew);
    }

    /** Asked as each change leaves, since a login, the budget or a {@code Retry-After} can outlast a lease. */
    public void changeOnlyWhile(BooleanSupplier holdsTheLease) {
        transport.changeOnlyWhile(holdsTheLease);
    }

    /**
     * One line on the endpoint and version in use, after reaching the service.
     *
     * @param serviceType {@code identity}, {@code compute} or {@code placement}
     */
    public String describe(String serviceType) throws CloudException {
        Service service = Service.ofType(serviceType);
        if (service == Service.IDENTITY) {
            Reply reply = session.require(session.exchange(Call.get(service, config.identityUrl())));
            String version = reply.json().at("/version/id").asText("v3");
            return Words.printable("Keystone %s at %s, as %s"
                    .formatted(Words.shorten(version, 20), config.identityUrl(), config.who()));
        }
        Endpoint endpoint = session.endpoint(service);
        return Words.printable(
                "%s at %s, microversion %s".formatted(service.title(), endpoint.url(), endpoint.version()));
    }

    /** Whether the catalog has a service of the type, such as {@code network}. */
    public boolean offers(String serviceType) throws CloudException {
        return Catalog.has(Service.ofType(serviceType), config, session.token());
    }

    /** Whether the login is an application credential whose access rules allow no change. */
    public boolean onlyReads() throws CloudException {
        return session.token().onlyReads();
    }

    /** The login's own token, to show to a service that checks it with Keystone. */
    public String token() throws CloudException {
        return session.token().secret();
    }

    public PlainCalls plainCalls() {
        return new PlainRest(session, new Rest(config, session));
    }

    /** @param complaint empty for a success */
    public record Answer(int status, String complaint) {}

    /**
     * Nova's first answer, whatever it is: a refused token is not replaced, and nothing is tried again.
     *
     * @param requestId by which OpenStack knows the request in every service
     */
    public Answer askNovaOnce(String method, String path, @Nullable JsonNode body, String requestId)
            throws CloudException {
        Call call = session.endpoint(Service.COMPUTE)
                .call(method, path, body == null ? null : body.toString())
                .with("OpenStack-API-Version", PlainRest.COMPUTE_VERSION)
                .with("X-OpenStack-Request-ID", requestId)
                .with("X-Auth-Token", token());
        Reply reply = transport.exchange(call, transport.timeout());
        return new Answer(
                reply.status(),
                reply.ok() ? "" : reply.explanation(config.credentials().secret()));
    }

    public Examiner examiner() {
        return new RestExaminer(this, listing, new Rest(config, session));
    }

    /** Empty where Keystone does not know the project, or will not show it. */
    public Optional<String> projectName(String projectId) throws CloudException {
        Reply reply =
                session.exchange(Call.get(Service.IDENTITY, config.identityUrl() + "/projects/" + segment(projectId)));
        return reply.ok() ? Optional.ofNullable(reply.json().at("/project/name").textValue()) : Optional.empty();
    }

    public Tokens tokens() {
        return new TokenCheck(session, config.identityUrl());
    }

    @Override
    public boolean hasBuildRequest(String serverId) throws CloudException {
        return listing.showsBuildRequest(serverId);
    }

    @Override
    public Optional<Snapshot> inspect(String serverId) throws CloudException {
        String path = "/servers/" + segment(serverId);
        Reply shown = get(Service.COMPUTE, path);
        if (shown.saysNotFound()) {
            return absent();
        }
        NovaJson answer = read(shown);
        JsonNode row = answer.object("server");
        if (NovaJson.isUnknown(row)) {
            throw unsure("Nova does not know the state of server " + serverId + ": its cell may be down");
        }
        Server server = answer.server(row);

        // Nova lists the newest action first.
        var pages = new Pages(path + "/os-instance-actions", "links");
        boolean hasActions = false;
        while (pages.hasNext()) {
            Reply listed = get(Service.COMPUTE, pages.path());
            if (listed.saysNotFound()) {
                return absent();
            }
            NovaJson page = read(listed);
            for (JsonNode action : page.list(page.root(), "instanceActions")) {
                hasActions = true;
                if (!STARTS_NO_TASK.contains(page.text(action, "action"))) {
                    return Optional.of(new Snapshot(server, action(path, page.text(action, "request_id"))));
                }
            }
            pages.advance(page);
        }
        // The conductor records `create` before it maps a server to its cell, so only a build request has no action.
        if (!hasActions && server.vmState().equals("building") && server.host() == null) {
            return Optional.of(new Snapshot(server, null));
        }
        throw unsure("Nova has no record of what was last asked of server " + serverId);
    }

    @Override
    public int listServers(Consumer<Server> each) throws CloudException {
        return listing.all("", (server, row) -> each.accept(server));
    }

    @Override
    public Coverage listChangedServers(Instant since, Consumer<Server> each) throws CloudException {
        return listing.changed(since, each);
    }

    /**
     * As {@link #listServers} and {@link #listChangedServers} do, but gives each as Nova wrote it.
     *
     * @param since null for all
     */
    public void listServerRows(@Nullable Instant since, Consumer<JsonNode> each) throws CloudException {
        listing.rows(since, each);
    }

    @Override
    public Coverage cells() {
        return listing.cells();
    }

    @Override
    public List<ComputeService> computes() throws CloudException {
        NovaJson answer = read(get(Service.COMPUTE, "/os-services?binary=nova-compute"));
        var computes = new ArrayList<ComputeService>();
        for (JsonNode row : answer.list(answer.root(), "services")) {
            if (!NovaJson.isUnknown(row)) {
                computes.add(answer.compute(row));
            }
        }
        return List.copyOf(computes);
    }

    /** Throws for a compute whose cell is down: it exists, but nobody knows its state. */
    @Override
    public Optional<ComputeService> compute(String host) throws CloudException {
        return service(host, NovaJson::compute);
    }

    @Override
    public Optional<ServiceRecord> service(String host) throws CloudException {
        return service(
                host,
                (answer, row) -> new ServiceRecord(
                        answer.text(row, "id"),
                        answer.compute(row),
                        row.path("disabled_reason").asText("")));
    }

    private <T> Optional<T> service(String host, NovaJson.Row<T> reader) throws CloudException {
        NovaJson answer = read(get(Service.COMPUTE, "/os-services?binary=nova-compute&host=" + Urls.escape(host)));
        List<JsonNode> rows = answer.list(answer.root(), "services")
                .valueStream()
                .filter(row -> row.path("host").asText().equals(host))
                .toList();
        if (rows.size() > 1) {
            throw unsure("Nova lists more than one compute named " + host);
        }
        if (rows.stream().anyMatch(NovaJson::isUnknown)) {
            throw unsure("Nova does not know the state of compute " + host + ": its cell may be down");
        }
        return rows.isEmpty() ? Optional.empty() : Optional.of(reader.read(answer, rows.get(0)));
    }

    @Override
    public List<Resident> residents(String host) throws CloudException {
        return listing.residents(host);
    }

    @Override
    public Optional<Resident> resident(String serverId) throws CloudException {
        Reply shown = get(Service.COMPUTE, "/servers/" + segment(serverId));
        if (shown.saysNotFound()) {
            return absent();
        }
        NovaJson answer = read(shown);
        return Optional.of(answer.resident(answer.object("server")));
    }

    @Override
    public List<Migration> migrationsOfHost(String host) throws CloudException {
        return migrations("host=" + Urls.escape(host));
    }

    @Override
    public List<Migration> migrationsOfServer(String serverId) throws CloudException {
        return migrations("instance_uuid=" + segment(serverId));
    }

    List<Migration> migrations(String filter) throws CloudException {
        return new Rest(config, session).thinned("/os-migrations?" + filter, "migrations", "uuid", NovaJson::migration);
    }

    /** A provider is named after its hypervisor, which may be the host's name with or without a domain. */
    @Override
    public boolean isShunned(String host) throws CloudException {
        Call call = session.endpoint(Service.PLACEMENT)
                .call("GET", "/resource_providers?required=COMPUTE_STATUS_DISABLED", null)
                .with("OpenStack-API-Version", "placement 1.18");
        Reply reply = session.exchange(call);
        if (reply.status() == 400 || reply.status() == 406) {
            return false; // Before Train there is no such trait.
        }
        NovaJson answer = read(reply);
        for (JsonNode provider : answer.list(answer.root(), "resource_providers")) {
            String name = answer.text(provider, "name");
            if ((name + ".").startsWith(host + ".") || host.startsWith(name + ".")) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean hasAllocation(String serverId) throws CloudException {
        Reply reply = session.require(get(Service.PLACEMENT, "/allocations/" + segment(serverId)));
        JsonNode allocations = reply.json().path("allocations");
        if (!allocations.isObject()) {
            throw unsure(reply + ", but with no usable allocations");
        }
        return !allocations.isEmpty();
    }

    @Override
    public Optional<String> send(Act act, String id) throws CloudException {
        if (!act.isRest()) {
            throw new IllegalArgumentException(act + " is no call of OpenStack's");
        }
        String path = act.path(segment(id));
        Reply reply =
                session.exchange(session.endpoint(Service.ofType(act.service())).call(act.method(), path, act.body()));
        boolean alreadyFree = act == Act.FREE_ALLOCATION && reply.saysNotFound();
        return (alreadyFree ? reply : session.require(reply)).requestId();
    }

    private ServerAction action(String serverPath, String requestId) throws CloudException {
        NovaJson answer = read(get(Service.COMPUTE, serverPath + "/os-instance-actions/" + segment(requestId)));
        return answer.action(answer.object("instanceAction"));
    }

    /** Nova tells a mere member that another project's server does not exist, so a 404 counts only for an admin. */
    private <T> Optional<T> absent() throws CloudException {
        if (!session.token().isAdmin()) {
            // The cloud's policy may have another name for that role.
            session.require(get(Service.COMPUTE, "/servers?all_tenants=1&limit=1"));
        }
        return Optional.empty();
    }

    private Reply get(Service service, String path) throws CloudException {
        return session.exchange(session.endpoint(service).call("GET", path, null));
    }

    private NovaJson read(Reply reply) throws CloudException {
        return new NovaJson(session.require(reply), skew.of(reply));
    }

    /** Escaping is not enough for a slash or for dots: WSGI servers decode a path before they route it. */
    static String segment(String id) throws CloudException {
        if (id.contains("/") || id.matches("\\.*")) {
            throw new CloudException(Outcome.NOT_SENT, "Not an id: '" + Words.printable(Words.shorten(id, 80)) + "'");
        }
        return Urls.escape(id);
    }

    private static CloudException unsure(String message) {
        return new CloudException(Outcome.UNKNOWN, Words.printable(message));
    }
}
