package org.tiercel.app.embedded;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.common.Endpoint;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.server.authorizer.AclCreateResult;
import org.apache.kafka.server.authorizer.AclDeleteResult;
import org.apache.kafka.server.authorizer.Action;
import org.apache.kafka.server.authorizer.AuthorizableRequestContext;
import org.apache.kafka.server.authorizer.AuthorizationResult;
import org.apache.kafka.server.authorizer.Authorizer;
import org.apache.kafka.server.authorizer.AuthorizerServerInfo;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Topic;

/**
 * A spy may write reports and read orders. Tiercel, on loopback, may do anything.
 *
 * <p>The controller needs this as much as the broker does: the broker forwards requests that change topics and
 * settings unchecked, with their sender's principal.
 */
public final class SpyRights implements Authorizer {
    static final String PREFIX = "tiercel.prefix";
    private static final String NO_ACLS = "the embedded broker's rights are fixed";

    private @Nullable Admissions admissions;
    private Map<String, Set<AclOperation>> byTopic = Map.of();

    @Override
    public void configure(Map<String, ?> config) {
        admissions = Admissions.from(config);
        var names = new Kafka("", String.valueOf(config.get(PREFIX)));
        byTopic = Map.of(
                names.name(Topic.REPORTS), Set.of(AclOperation.WRITE, AclOperation.DESCRIBE),
                names.name(Topic.ORDERS), Set.of(AclOperation.READ, AclOperation.DESCRIBE));
    }

    @Override
    public List<AuthorizationResult> authorize(AuthorizableRequestContext request, List<Action> actions) {
        boolean own = isTiercel(request);
        boolean spy = isSpy(request);
        return actions.stream()
                .map(action -> result(own || (spy && isForSpies(action))))
                .toList();
    }

    /** Kafka gives a producer its id if it may write some topic. */
    @Override
    public AuthorizationResult authorizeByResourceType(
            AuthorizableRequestContext request, AclOperation operation, ResourceType type) {
        return result(isTiercel(request)
                || (isSpy(request) && operation == AclOperation.WRITE && type == ResourceType.TOPIC));
    }

    private static boolean isTiercel(AuthorizableRequestContext request) {
        return request.securityProtocol() == SecurityProtocol.PLAINTEXT
                && KafkaPrincipal.ANONYMOUS.equals(request.principal());
    }

    /** Asked at each request, so that a revocation also holds for connections that are open. */
    private boolean isSpy(AuthorizableRequestContext request) {
        return SpyPrincipals.isSpy(request.principal())
                && requireNonNull(admissions).key(request.principal().getName()).isPresent();
    }

    private boolean isForSpies(Action action) {
        var resource = action.resourcePattern();
        return resource.resourceType() == ResourceType.TOPIC
                && byTopic.getOrDefault(resource.name(), Set.of()).contains(action.operation());
    }

    private static AuthorizationResult result(boolean allowed) {
        return allowed ? AuthorizationResult.ALLOWED : AuthorizationResult.DENIED;
    }

    @Override
    public Map<Endpoint, CompletableFuture<Void>> start(AuthorizerServerInfo server) {
        return server.endpoints().stream()
                .collect(Collectors.toMap(Function.identity(), endpoint -> CompletableFuture.allOf()));
    }

    @Override
    public List<? extends CompletionStage<AclCreateResult>> createAcls(
            AuthorizableRequestContext request, List<AclBinding> bindings) {
        throw new InvalidRequestException(NO_ACLS);
    }

    @Override
    public List<? extends CompletionStage<AclDeleteResult>> deleteAcls(
            AuthorizableRequestContext request, List<AclBindingFilter> filters) {
        throw new InvalidRequestException(NO_ACLS);
    }

    @Override
    public Iterable<AclBinding> acls(AclBindingFilter filter) {
        return List.of();
    }

    @Override
    public void close() {}
}
