package org.tiercel.drill.score;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.tiercel.drill.plan.Fault;
import org.tiercel.drill.plan.Request;
import org.tiercel.drill.trial.Result;
import org.tiercel.drill.trial.Violation;

/** Holds Tiercel's findings and repairs against what the drill did and saw. It trusts no word of Tiercel's. */
final class Judge {
    /** The drill looks about once a second, and Tiercel may speak of what it read a little earlier. */
    private static final Duration SLACK = Duration.ofSeconds(5);

    /** Mismatches that speak of a migration or a volume between states. */
    private static final Set<String> OF_UNENDED_WORK =
            Set.of("migration-unended", "attachment-disputed", "allocation-misplaced");

    private final Result stock;
    private final Result own;
    private final Set<String> wreckage;

    /** @param wreckage the resources that any trial with Tiercel left broken, of which a later finding may still speak */
    Judge(Result stock, Result own, Set<String> wreckage) {
        this.stock = stock;
        this.own = own;
        this.wreckage = wreckage;
    }

    Verdict verdict() {
        var claims = own.aftermath().findings().stream()
                .filter(claim -> !claim.kind().equals("blind-spot"))
                .toList();
        var deeds = own.aftermath().repairs().stream()
                .filter(deed -> deed.at() != null)
                .toList();
        var helpful = deeds.stream()
                .filter(deed -> isInTime(deed) && blame(deed).isEmpty())
                .toList();
        // The drill starts what it has crashed on either cloud, so a restart matters only where that was not enough.
        boolean revived = has(stock, Violation.Rule.BROKEN_SERVICE)
                && helpful.stream()
                        .anyMatch(deed -> deed.kind().equals("restart-service")
                                && deed.state().equals("verified"));
        boolean acted =
                revived || helpful.stream().anyMatch(deed -> own.resources().contains(deed.subject()));
        boolean sound = own.lasting().isEmpty();
        Optional<Instant> noticed = claims.stream()
                .filter(claim -> doubt(claim).isEmpty() && !claim.at().isAfter(own.checkedAt()))
                .filter(claim -> sound ? acted : own.lasting().stream().anyMatch(left -> names(claim, left.rule())))
                .filter(claim ->
                        own.resources().contains(claim.subject()) || ((revived || !sound) && isVictim(claim.subject())))
                .map(Result.Claim::at)
                .min(Comparator.naturalOrder());
        Verdict.Detection detection;
        if (!stock.landed() || !own.landed()) {
            detection = Verdict.Detection.NOT_LANDED;
        } else if (sound && stock.lasting().isEmpty()) {
            detection = Verdict.Detection.HARMLESS;
        } else if (sound && !acted) {
            detection = Verdict.Detection.UNREPEATED;
        } else {
            detection = noticed.isPresent() ? Verdict.Detection.DETECTED : Verdict.Detection.MISSED;
        }
        boolean counts = detection == Verdict.Detection.DETECTED || detection == Verdict.Detection.MISSED;
        return new Verdict(
                stock,
                own,
                detection,
                detection == Verdict.Detection.DETECTED
                        ? Duration.between(requireNonNull(own.injectedAt()), noticed.orElseThrow())
                                .toMillis()
                        : null,
                claims.stream()
                        .flatMap(claim -> doubt(claim).map(why -> claim.summary() + ": " + why).stream())
                        .toList(),
                deeds.stream()
                        .flatMap(deed -> blame(deed).map(why -> deed.kind() + ": " + why).stream())
                        .toList(),
                counts && sound ? stock.lasting().size() : 0);
    }

    private boolean isInTime(Result.Deed deed) {
        return !requireNonNull(deed.at()).isAfter(own.checkedAt());
    }

    /** Whether a finding of its kind speaks of a violation of that rule. */
    private static boolean names(Result.Claim claim, Violation.Rule rule) {
        return switch (claim.kind()) {
            case "failed-layer" ->
                rule == (isResource(claim.subject()) ? Violation.Rule.UNTRUE : Violation.Rule.BROKEN_SERVICE);
            case "slow-request", "lost-cast", "stuck-request" -> rule == Violation.Rule.UNSTABLE;
            case "orphan" -> rule == Violation.Rule.LEAK;
            default ->
                rule == Violation.Rule.UNTRUE
                        || rule == Violation.Rule.LEAK
                        || (rule == Violation.Rule.UNSTABLE && OF_UNENDED_WORK.contains(claim.reason()));
        };
    }

    /** Why the finding is false. */
    private Optional<String> doubt(Result.Claim claim) {
        if (isAftermath(claim.subject(), claim.at())) {
            return Optional.empty();
        }
        if (!isResource(claim.subject())) {
            return unless(isVictim(claim.subject()), "the fault was not there");
        }
        if (!own.resources().contains(claim.subject())) {
            return Optional.of("no fault befell that resource");
        }
        if (claim.reason().equals("delete-failed")) {
            return unless(deleteFailed(), "no delete failed");
        }
        boolean ofRequest = names(claim, Violation.Rule.UNSTABLE) && !OF_UNENDED_WORK.contains(claim.reason());
        // While the server cannot be read, its request may be under way.
        if (!sawAt(claim.at(), rule -> names(claim, rule) || (ofRequest && rule == Violation.Rule.BROKEN_SERVICE))) {
            return Optional.of(ofRequest ? "the request had ended" : "the drill saw nothing of the kind then");
        }
        Fault.Harm harm = own.plan().fault().harm;
        boolean mayLose = own.landed()
                && (harm == Fault.Harm.CRASH
                        || harm == Fault.Harm.LOSS
                        || !stock.landed()
                        || !stock.lasting().isEmpty());
        return unless(
                !ofRequest || mayLose || claim.kind().equals("slow-request"),
                "nothing was lost, and the request ends by itself");
    }

    /** Why the repair was wrong. */
    private Optional<String> blame(Result.Deed deed) {
        Instant at = requireNonNull(deed.at());
        if (isAftermath(deed.subject(), at)) {
            return Optional.empty();
        }
        if (!isResource(deed.subject())) {
            if (!isVictim(deed.subject())) {
                return Optional.of("it acted on " + deed.subject() + ", which had no fault");
            }
        } else if (!own.resources().contains(deed.subject())) {
            return Optional.of("it acted on a resource that was sound");
        } else if (!sawAt(at, rule -> true) && !deleteFailed()) {
            return Optional.of("nothing was wrong then");
        }
        return isInTime(deed) ? harmDone(deed) : Optional.empty();
    }

    /** How the cloud with Tiercel fared worse. A repair that turns a stuck task into a leak is only a miss. */
    private Optional<String> harmDone(Result.Deed deed) {
        if (own.state().equals(Result.GONE)
                && own.plan().request() != Request.DELETE
                && own.states().size() > 1) {
            return unless(stock.landed() && stock.state().equals(Result.GONE), "the server is gone");
        }
        if (!stock.landed()) {
            return Optional.empty();
        }
        if (stock.fulfilled() && stock.lasting().isEmpty() && !own.fulfilled()) {
            return Optional.of("left alone, the request succeeds");
        }
        if (stock.lasting().isEmpty() && !own.lasting().isEmpty() && isResource(deed.subject())) {
            return Optional.of("left alone, the cloud ends sound");
        }
        return unless(
                !has(own, Violation.Rule.UNTRUE) || has(stock, Violation.Rule.UNTRUE),
                "it left a state that is untrue");
    }

    /** What the drill itself restarts or clears away, after a trial that left it broken. */
    private boolean isAftermath(String subject, Instant time) {
        boolean late = time.isAfter(own.checkedAt());
        return isResource(subject)
                ? wreckage.contains(subject) && (late || !own.resources().contains(subject))
                : late && has(own, Violation.Rule.BROKEN_SERVICE);
    }

    /** The user was told so, which breaks no specification. */
    private boolean deleteFailed() {
        return own.plan().request() == Request.DELETE && own.states().contains("ERROR");
    }

    private static boolean isResource(String subject) {
        return subject.matches("\\p{XDigit}{8}-[\\p{XDigit}-]{27}");
    }

    /** Tiercel names a service by its program and its place. Only a compute's place is its host. */
    private boolean isVictim(String subject) {
        return own.victims().stream()
                .anyMatch(victim -> victim.isCompute()
                        ? subject.equals(victim.program() + ":" + victim.host())
                                || (own.plan().fault() == Fault.HUNG_HYPERVISOR
                                        && subject.equals("libvirt:" + victim.host()))
                        : subject.startsWith(victim.program() + ":"));
    }

    /** Whether one of those rules was broken at that time. */
    private boolean sawAt(Instant time, Predicate<Violation.Rule> rules) {
        return own.spells().stream()
                .filter(spell -> rules.test(spell.rule()))
                .anyMatch(spell -> !time.isBefore(spell.from().minus(SLACK))
                        && !time.isAfter(spell.to().plus(SLACK)));
    }

    private static boolean has(Result result, Violation.Rule rule) {
        return result.violations().stream().anyMatch(violation -> violation.rule() == rule);
    }

    private static Optional<String> unless(boolean right, String why) {
        return right ? Optional.empty() : Optional.of(why);
    }
}
