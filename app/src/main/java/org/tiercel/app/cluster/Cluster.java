package org.tiercel.app.cluster;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.tiercel.core.Member;
import org.tiercel.core.Words;

/** The cluster, as one member sees it at one moment. */
public record Cluster(Presence own, List<Presence> others) {
    /** By then a member's former process has left the roll, even on an ensemble that grants long sessions. */
    private static final Duration SUCCESSION = Duration.ofMinutes(1);

    private static final Comparator<Presence> BY_START =
            Comparator.comparing(presence -> presence.member().startedAt());

    /** By name. Only the highest epoch is shown, since a deposed leader cannot always say that it is. */
    public List<Member> members() {
        var leader = leader();
        return present()
                .map(presence -> leader.filter(presence::equals).isPresent()
                        ? presence.member()
                        : withoutLease(presence.member()))
                .sorted(Comparator.comparing(Member::host).thenComparing(Member::node))
                .toList();
    }

    private static Member withoutLease(Member member) {
        return new Member(
                member.node(),
                member.host(),
                member.roles(),
                member.version(),
                member.startedAt(),
                0,
                member.detecting(),
                member.waitingFor());
    }

    /** Without those that a restart has replaced. */
    private Stream<Presence> present() {
        var latest = others.stream()
                .collect(toMap(other -> other.member().node(), other -> other, BinaryOperator.maxBy(BY_START)));
        latest.put(own.member().node(), own);
        return latest.values().stream();
    }

    private Optional<Presence> leader() {
        return present()
                .filter(presence -> presence.member().epoch() > 0)
                .max(Comparator.comparingLong(presence -> presence.member().epoch()));
    }

    /** The processes that could take the lease from this one, or keep it waiting, by their hosts. */
    public static Map<String, Set<String>> rivals(List<Presence> others) {
        return others.stream()
                .filter(other -> other.member().roles().contains(Member.Role.LEAD))
                .collect(groupingBy(other -> other.member().host(), mapping(Presence::process, toSet())));
    }

    /** Why a fault that happened now might go unseen, or not be shown by this member. */
    public List<String> waitingFor(Instant now) {
        var reasons = new ArrayList<>(own.member().waitingFor());
        var leader = leader();
        if (leader.isEmpty()) {
            reasons.add(
                    present().anyMatch(any -> any.member().roles().contains(Member.Role.LEAD))
                            ? "the lease: no member holds it"
                            : "the lease: no member has the role lead");
        } else if (!leader.get().equals(own)) {
            String name = "the leader on " + leader.get().member().host();
            leader.get().member().waitingFor().forEach(reason -> reasons.add(name + ": " + reason));
            var keys = leader.get().keys();
            var differing = Stream.concat(keys.keySet().stream(), own.keys().keySet().stream())
                    .filter(file -> !Objects.equals(keys.get(file), own.keys().get(file)))
                    .distinct()
                    .sorted()
                    .toList();
            if (!differing.isEmpty()) {
                reasons.add("the keys: this member and %s differ in %s. Copy the right one to both, and restart"
                        .formatted(name, String.join(", ", differing)));
            }
        }
        others.stream()
                .map(Presence::member)
                .filter(other -> other.node().equals(own.member().node()))
                .filter(other -> Stream.of(other, own.member())
                        .allMatch(each -> each.startedAt().plus(SUCCESSION).isBefore(now)))
                .findAny()
                .ifPresent(twin -> reasons.add(
                        "the name %s: the member on %s has it too. Delete the file node in one data folder, and restart"
                                .formatted(twin.node(), Words.printable(twin.host()))));
        return reasons;
    }
}
