package org.tiercel.drill.trial;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.drill.plan.Plan;
import org.tiercel.drill.wire.Service;

/**
 * One run of one plan.
 *
 * @param requestId the global one, by which the services' logs name the request
 * @param missed why the fault did not land; null where it did
 * @param injectedAt null where the message never came
 * @param settledAt since when every specification has held; null where one did not in the end
 * @param checkedAt the end of the cloud's time to settle
 * @param victims what crashed, froze, hung or was cut off
 * @param states those that the server was seen in, in order
 * @param fulfilled whether the user got what they asked for
 * @param violations those that held in the end
 * @param spells for each rule, when it was first and last seen to be broken
 * @param resources the ids of the server and of all that was seen to belong to it
 */
public record Result(
        Plan plan,
        String requestId,
        @Nullable String missed,
        Instant startedAt,
        @Nullable Instant injectedAt,
        @Nullable Instant settledAt,
        Instant checkedAt,
        List<Service> victims,
        Answer answer,
        List<String> states,
        boolean fulfilled,
        List<Violation> violations,
        List<Spell> spells,
        Set<String> resources,
        Aftermath aftermath) {
    public static final String GONE = "gone";

    public record Spell(Violation.Rule rule, Instant from, Instant to) {}

    /**
     * @param failedProbes the resources of later requests, with no fault, that failed
     * @param findings those that Tiercel opened since the trial before
     */
    public record Aftermath(Set<String> failedProbes, List<Claim> findings, List<Deed> repairs) {
        static final Aftermath NONE = new Aftermath(Set.of(), List.of(), List.of());
    }

    /** A finding of Tiercel's. */
    public record Claim(String id, String kind, String reason, String subject, String summary, Instant at) {}

    /**
     * A repair of Tiercel's.
     *
     * @param at of its first call; null where it made none
     */
    public record Deed(
            String id,
            String kind,
            String subject,
            String state,
            String note,
            @Nullable Instant at) {}

    public String state() {
        return states.isEmpty() ? "unknown" : states.get(states.size() - 1);
    }

    public boolean landed() {
        return missed == null;
    }

    public List<Violation> lasting() {
        return violations.stream().filter(Violation::isLasting).toList();
    }

    Result after(List<Violation> more, Aftermath later) {
        return new Result(
                plan,
                requestId,
                missed,
                startedAt,
                injectedAt,
                more.isEmpty() ? settledAt : null,
                checkedAt,
                victims,
                answer,
                states,
                fulfilled,
                Stream.concat(violations.stream(), more.stream()).toList(),
                spells,
                resources,
                later);
    }
}
