package org.tiercel.stacks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Json;
import org.tiercel.core.BadInput;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.stack.StackPlan;
import org.tiercel.core.stack.StackView;
import org.tiercel.openstack.PlainCalls;
import org.tiercel.stacks.drivers.Driver;
import org.tiercel.stacks.drivers.Lookup;
import org.tiercel.stacks.placement.Placer;
import org.tiercel.stacks.placement.Seat;
import org.tiercel.stacks.software.UserData;
import org.tiercel.stacks.template.Functions;
import org.tiercel.stacks.template.Kind;
import org.tiercel.stacks.template.Part;
import org.tiercel.stacks.template.Template;

/** Decides a stack's next revision: what stays, what is made anew, and where. It only reads the cloud. */
record Planner(PlainCalls cloud, TopologyLog log, Tally tally, Observed observed, Passes passes, InstantSource clock) {
    private static final int LARGEST_USER_DATA = 49_000;

    private static final String HELD =
            StackView.HELD + ". No resource will be deleted, and what is made may stand in the cloud already."
                    + " What is kept gets this template's properties and rules, in place of any later ones.";

    private static final String RETAINED = "it is retained in the cloud";

    static final String GONE = "it is gone";

    /** @param lookup has the ids of the names that the plan has checked */
    record Planned(Revision revision, StackPlan plan, Lookup lookup) {}

    Planned plan(String stack, Template template, Revision.Aim aim) throws BadInput, CloudException {
        Revision old = log.of(stack);
        boolean held = !tally.agrees(stack);
        var lookup = new Lookup(cloud, true);
        var marks = new HashMap<String, String>();
        var names = template.parts().stream().map(Part::name).collect(Collectors.toSet());
        var reasons = new HashMap<String, String>();
        for (Part part : template.parts()) {
            Optional<String> why =
                    aim == Revision.Aim.BY_HEAT ? Optional.of("") : whyNew(part, old, reasons.keySet(), names);
            if (why.isEmpty() && held) {
                why = whyUnsure(observed.of(old, part.name()).orElse(null));
            }
            why.ifPresent(reason -> reasons.put(part.name(), reason));
            marks.put(part.name(), why.isPresent() ? Vault.newMark() : old.mark(part.name()));
        }
        var draft = old.next(clock.instant(), aim, template, marks, observed.of(stack))
                .numbered(tally.nextNumber(stack))
                .sparing(held ? observed.of(stack) : List.of());
        for (Part part : template.parts()) {
            Made made = observed.of(draft, part.name()).orElse(null);
            if (made == null || isChanged(part, old)) {
                check(made == null || made.id() == null ? part : part.changeable(), draft, lookup);
            }
        }
        var effective = new EffectiveState(cloud, log, observed, clock).of(old, draft);
        var placed = Placer.place(template, effective, cloud, lookup);
        var seats = new HashMap<>(old.seats());
        seats.keySet().removeIf(name -> !old.mark(name).equals(marks.get(name)));
        placed.seats().forEach(seats::putIfAbsent);
        var next = draft.seated(seats);
        var notes = Stream.of(held ? List.of(HELD) : List.<String>of(), template.notes(), placed.notes())
                .flatMap(List::stream)
                .toList();
        return new Planned(next, new StackPlan(stack, changes(old, next, reasons, held), notes), lookup);
    }

    /** With no record, one may stand under the old mark, and must not be taken for the new one. */
    private static Optional<String> whyUnsure(@Nullable Made made) {
        if (made == null) {
            return Optional.of("Tiercel has no record of it");
        }
        return made.stage() == Made.Stage.DELETING ? Optional.of("a lost revision was deleting it") : Optional.empty();
    }

    /** Empty where the resource can stay. */
    private Optional<String> whyNew(Part part, Revision old, Set<String> renewed, Set<String> names)
            throws CloudException {
        Part before = old.part(part.name()).orElse(null);
        if (before == null) {
            return Optional.of("");
        }
        Made made = observed.of(old, part.name()).orElse(null);
        if (made != null && made.stage() == Made.Stage.STILLBORN) {
            return Optional.of("it could not be made");
        }
        if (made != null && made.isGoneFrom(cloud)) {
            return Optional.of(GONE);
        }
        if (before.kind() != part.kind()) {
            return Optional.of("its type changes");
        }
        if (!Json.MAPPER.valueToTree(before.components()).equals(Json.MAPPER.valueToTree(part.components()))) {
            return Optional.of("its software changes");
        }
        int size = part.kind() == Kind.VOLUME ? sizeOf(before, made) : 0;
        return differences(before, part).stream()
                .filter(key -> !part.kind().changeable().contains(key)
                        || !part.properties().has(key)
                        || (key.equals("size") && part.properties().path(key).asInt() < size))
                .findFirst()
                .map(key -> key + " changes")
                .or(() -> part.uses().stream()
                        .filter(renewed::contains)
                        .findFirst()
                        .map(other -> other + " is made anew"))
                .or(() -> subnetsOf(before, old)
                        .filter(subnet -> renewed.contains(subnet) || !names.contains(subnet))
                        .findFirst()
                        .map(subnet -> "its subnet " + subnet + " goes"));
    }

    /** A volume that could not grow is smaller than its last template says. */
    private int sizeOf(Part volume, @Nullable Made made) throws CloudException {
        Optional<Driver.Sight> seen = made == null ? Optional.empty() : made.read(cloud);
        return seen.map(sight -> sight.attributes().path("size"))
                .orElse(volume.properties().path("size"))
                .asInt();
    }

    /** A port may name only its network, and have an address in any of its subnets. */
    private static Stream<String> subnetsOf(Part part, Revision revision) {
        return part.after().stream()
                .filter(name -> (part.kind() == Kind.PORT || part.kind() == Kind.SERVER)
                        && revision.part(name).orElseThrow().kind() == Kind.SUBNET)
                .sorted();
    }

    /** A number is the same whether it is written as text or not. */
    private static List<String> differences(Part before, Part after) {
        return Stream.of(before, after)
                .flatMap(part -> part.properties().propertyStream().map(Map.Entry::getKey))
                .distinct()
                .sorted()
                .filter(key -> !before.properties()
                        .path(key)
                        .equals(
                                (one, other) -> one.isValueNode()
                                                && other.isValueNode()
                                                && one.asText().equals(other.asText())
                                        ? 0
                                        : 1,
                                after.properties().path(key)))
                .toList();
    }

    private static boolean isChanged(Part part, Revision old) {
        return old.part(part.name())
                .map(before -> !differences(before, part).isEmpty())
                .orElse(true);
    }

    private void check(Part part, Revision draft, Lookup lookup) throws BadInput, CloudException {
        try {
            // Heat looks for a key pair among its own user's.
            lookup.withIds(
                    draft.aim() == Revision.Aim.BY_HEAT
                            ? part.properties().deepCopy().retain("flavor")
                            : part.properties());
            List<JsonNode> userData = part.components().isEmpty()
                    ? List.of(part.properties().path("user_data"))
                    : UserData.multipart(
                            part,
                            passes.of(draft, part),
                            piece -> draft.aim() == Revision.Aim.BY_HEAT
                                    ? piece
                                    : TextNode.valueOf(Functions.text(piece)));
            if (userData.stream()
                            .mapToInt(piece -> Functions.text(piece).getBytes(UTF_8).length)
                            .sum()
                    > LARGEST_USER_DATA) {
                throw new BadInput("the user data and software of %s are over Nova's limit of %d bytes."
                        .formatted(part.name(), LARGEST_USER_DATA));
            }
        } catch (BadInput e) {
            throw new BadInput(part.where() + ": " + e.getMessage());
        }
    }

    private List<StackPlan.Change> changes(Revision old, Revision next, Map<String, String> reasons, boolean held)
            throws CloudException {
        var changes = new ArrayList<StackPlan.Change>();
        for (Part part : next.template().parts()) {
            Seat seat = next.seats().get(part.name());
            Part before = next.aim() == Revision.Aim.BY_HEAT
                    ? null
                    : old.part(part.name()).orElse(null);
            String why = reasons.get(part.name());
            List<String> changed = before == null ? List.of() : differences(before, part);
            var action = before == null
                    ? StackPlan.Action.CREATE
                    : why != null
                            ? StackPlan.Action.REPLACE
                            : changed.isEmpty() ? StackPlan.Action.KEEP : StackPlan.Action.UPDATE;
            changes.add(new StackPlan.Change(
                    part.name(),
                    part.type(),
                    action,
                    why != null ? why : String.join(", ", changed),
                    action == StackPlan.Action.REPLACE && !held && losesData(old, requireNonNull(before)),
                    seat == null ? null : seat.site()));
        }
        for (Part part : old.template().parts()) {
            if (!next.marks().containsKey(part.name())) {
                changes.add(new StackPlan.Change(
                        part.name(),
                        part.type(),
                        StackPlan.Action.DELETE,
                        held || next.retained().contains(old.mark(part.name())) ? RETAINED : "",
                        !held && losesData(old, part),
                        null));
            }
        }
        observed.of(old.stack()).stream()
                .filter(made -> held && !old.marks().containsValue(made.mark()))
                .sorted(Comparator.comparing(Made::name))
                .forEach(made -> changes.add(new StackPlan.Change(
                        made.name(), made.type(), StackPlan.Action.DELETE, RETAINED, false, null)));
        return changes;
    }

    /** One that is still to be made counts, since it may be ready by the time that it goes. */
    private boolean losesData(Revision old, Part part) throws CloudException {
        Made made = observed.of(old, part.name()).orElse(null);
        if (!part.kind().isIrreplaceable() || part.retain()) {
            return false;
        }
        if (made == null || made.id() == null) {
            return made == null || made.stage() != Made.Stage.STILLBORN || made.attempts() > 0;
        }
        // One that Tiercel gave up on may have run all the same.
        return made.read(cloud)
                .filter(sight -> made.stage() != Made.Stage.STILLBORN
                        || !sight.attributes().path(Driver.NEVER_RAN).asBoolean())
                .isPresent();
    }
}
