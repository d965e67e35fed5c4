package org.tiercel.ingest;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Examiner;
import org.tiercel.core.audit.Inventory;
import org.tiercel.rules.audit.Audit;

/** Lists the cloud from time to time, and names what is worth a dossier. The inventory itself goes no further. */
final class Surveyor {
    private static final Duration FIRST_RETRY = Duration.ofSeconds(15);

    /** For the other spies' lists to come as well. */
    private static final Duration FOR_NEW_SPIES = Duration.ofMinutes(1);

    /** So that surveys take at most a quarter of the budget of calls, however large the cloud is. */
    private static final int REST_PER_CALL = 3;

    private static final int PAGE = 1000;

    private final Examiner examiner;
    private final Duration every;
    private final int callsPerSecond;
    private final GuestLists guests;
    private final Consumer<Subject> suspects;
    private Instant surveyedAt = Instant.MIN;
    private Set<String> spiedHosts = Set.of();
    private Duration retry = Duration.ZERO;
    private Duration rest = Duration.ZERO;
    private volatile @Nullable String problem;

    Surveyor(Examiner examiner, Duration every, int callsPerSecond, GuestLists guests, Consumer<Subject> suspects) {
        this.callsPerSecond = callsPerSecond;
        this.examiner = examiner;
        this.every = every;
        this.guests = guests;
        this.suspects = suspects;
    }

    void surveyIfDue(Instant now) throws InterruptedException {
        boolean due = Due.after(surveyedAt, every, now)
                || (problem != null && Due.after(surveyedAt, retry, now))
                || (Due.after(surveyedAt, FOR_NEW_SPIES, now)
                        && !spiedHosts.containsAll(guests.current().keySet()));
        if (!due || !Due.after(surveyedAt, rest, now)) {
            return;
        }
        // Holds also where the survey throws: it is too costly to repeat at once.
        surveyedAt = now;
        Inventory inventory = examiner.survey(stage -> {});
        surveyedAt = Instant.now();
        var lists = guests.current();
        // A view of the keys would keep every list.
        spiedHosts = Set.copyOf(lists.keySet());
        rest = Duration.ofSeconds(REST_PER_CALL * calls(inventory)).dividedBy(callsPerSecond);
        var found = new ArrayList<>(Audit.suspects(inventory, lists));
        if (found.size() > Dossiers.MOST_WAITING) {
            // Otherwise each survey would leave out the same ones.
            Collections.shuffle(found);
        }
        found.forEach(suspects);
        if (inventory.gaps().isEmpty()) {
            problem = null;
            return;
        }
        // A call that policy forbids stays forbidden.
        retry = problem == null ? FIRST_RETRY : Collections.min(List.of(retry.multipliedBy(2), every));
        problem = inventory.gaps().stream()
                .limit(5)
                .map(gap -> gap.what() + ": " + gap.why())
                .collect(Collectors.joining("; "));
    }

    /** About how many calls the size of the cloud has added to its survey. */
    private static long calls(Inventory inventory) {
        return inventory.providers().size()
                + Stream.of(
                                inventory.servers(),
                                inventory.ports(),
                                inventory.floatingIps(),
                                inventory.volumes(),
                                inventory.attachments())
                        .mapToLong(rows -> rows.size() / PAGE)
                        .sum();
    }

    /** What the last survey could not see. */
    @Nullable
    String problem() {
        return problem;
    }
}
