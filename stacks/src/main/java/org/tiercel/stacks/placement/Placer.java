package org.tiercel.stacks.placement;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.openstack.PlainCalls;
import org.tiercel.stacks.drivers.Lookup;
import org.tiercel.stacks.placement.Problem.Item;
import org.tiercel.stacks.placement.Problem.Site;
import org.tiercel.stacks.template.Kind;
import org.tiercel.stacks.template.Part;
import org.tiercel.stacks.template.Template;

/** Places the resources of a template that have constraints, against the cloud's effective state. */
public final class Placer {
    /**
     * How the effective state differs from what the cloud shows.
     *
     * @param standing the site of each resource of this stack that stays
     * @param promised seats that stacks have been given, and that the cloud does not count yet
     * @param freed seats that this revision gives up first
     */
    public record Effective(Map<String, String> standing, List<Seat> promised, List<Seat> freed) {}

    /** @param seats one that stands already has no demand */
    public record Placed(Map<String, Seat> seats, List<String> notes) {}

    private final PlainCalls cloud;
    private final Lookup lookup;
    private final Computes computes;
    private final Map<String, Map<String, String>> volumeTypes = new HashMap<>();
    private final Map<List<Object>, Boolean> reopened = new HashMap<>();
    private @Nullable Backends backends;

    private Placer(PlainCalls cloud, Lookup lookup) throws CloudException {
        this.cloud = cloud;
        this.lookup = lookup;
        computes = new Computes(cloud);
    }

    public static Placed place(Template template, Effective effective, PlainCalls cloud, Lookup lookup)
            throws BadInput, CloudException {
        return template.constraints().isEmpty()
                ? new Placed(Map.of(), List.of())
                : new Placer(cloud, lookup).place(template, effective);
    }

    private Placed place(Template template, Effective effective) throws BadInput, CloudException {
        var members = template.constraints().stream()
                .flatMap(constraint -> constraint.members().stream())
                .collect(Collectors.toSet());
        var parts = template.parts().stream()
                .filter(part -> members.contains(part.name()))
                .toList();
        backends = parts.stream().anyMatch(part -> part.kind() == Kind.VOLUME) ? new Backends(cloud) : null;
        var items = new LinkedHashMap<Part, Item>();
        for (Part part : parts) {
            String standing = effective.standing().get(part.name());
            items.put(
                    part,
                    standing != null
                            ? new Item(part.name(), Map.of(), Set.of(standing))
                            : item(part, effective.freed()));
        }
        var sites = new LinkedHashMap<String, Site>();
        Stream.concat(computes.sites().stream(), backends == null ? Stream.empty() : backends.sites(computes).stream())
                .forEach(site -> sites.put(site.name(), site));
        effective.promised().forEach(seat -> adjust(sites.get(seat.site()), seat, -1));
        effective.freed().forEach(seat -> adjust(sites.get(seat.site()), seat, 1));

        var zoned = new ArrayList<Item>();
        for (var entry : items.entrySet()) {
            zoned.add(inItsZone(entry.getKey(), entry.getValue(), sites));
        }
        var placement = Solver.place(new Problem(List.copyOf(sites.values()), zoned, template.constraints()));
        var seats = new HashMap<String, Seat>();
        for (Item item : zoned) {
            Site site = requireNonNull(sites.get(placement.sites().get(item.name())));
            seats.put(
                    item.name(),
                    new Seat(
                            site.name(),
                            only(site, "host"),
                            only(site, "zone"),
                            volumeTypes.getOrDefault(item.name(), Map.of()).get(site.name()),
                            item.demand()));
        }
        return new Placed(
                seats,
                placement.broken().entrySet().stream()
                        .map(broken -> "The soft constraint %s is broken by %s."
                                .formatted(broken.getKey().describe(), Words.count(broken.getValue(), "pair")))
                        .toList());
    }

    private Item item(Part part, List<Seat> freed) throws BadInput, CloudException {
        JsonNode properties = part.properties();
        if (Stream.of("flavor", "size", "volume_type", "availability_zone")
                .anyMatch(name -> properties.path(name).isContainerNode())) {
            throw new BadInput(
                    "%s: %s has a constraint, so its flavor, size, type and zone cannot come from another resource."
                            .formatted(part.where(), part.name()));
        }
        if (part.kind() == Kind.VOLUME) {
            var types = requireNonNull(backends)
                    .candidates(properties.path("volume_type").asText());
            volumeTypes.put(part.name(), types);
            return new Item(
                    part.name(),
                    Map.of(Backends.GIGABYTES, properties.path("size").asLong()),
                    types.keySet());
        }
        JsonNode flavor = lookup.flavor(properties.path("flavor").asText());
        var demand = Computes.demand(flavor, !properties.has("image"));
        var candidates = new HashSet<>(computes.candidates(flavor, demand));
        for (Seat seat : freed) {
            // Placement leaves out a host that is full now.
            var question = List.<Object>of(seat.site(), demand, Computes.traits(flavor));
            if (!candidates.contains(seat.site()) && !reopened.containsKey(question)) {
                reopened.put(question, computes.couldTake(seat.site(), flavor, demand));
            }
            if (reopened.getOrDefault(question, false)) {
                candidates.add(seat.site());
            }
        }
        return new Item(part.name(), demand, candidates);
    }

    private static Item inItsZone(Part part, Item item, Map<String, Site> sites) throws BadInput {
        List<String> wanted =
                List.of(part.properties().path("availability_zone").asText().split(":", -1));
        var fitting = item.sites().stream()
                .filter(sites::containsKey)
                .map(sites::get)
                .filter(site -> item.demand().isEmpty()
                        || wanted.get(0).isEmpty()
                        || site.labels("zone").contains(wanted.get(0)))
                .filter(site -> item.demand().isEmpty()
                        || wanted.size() < 2
                        || site.labels("host").contains(wanted.get(1)))
                .map(Site::name)
                .collect(Collectors.toSet());
        if (fitting.isEmpty()) {
            throw new BadInput(part.where() + ": "
                    + (part.kind() == Kind.VOLUME
                            ? "no volume type singles out a working back end for " + part.name()
                                    + ". Give each back end a type with its volume_backend_name."
                            : "no compute that is up and enabled has the room, the traits and the zone for "
                                    + part.name() + "."));
        }
        return new Item(item.name(), item.demand(), fitting);
    }

    private static void adjust(@Nullable Site site, Seat seat, int sign) {
        if (site != null) {
            seat.demand().forEach((name, amount) -> site.free().merge(name, sign * amount, Long::sum));
        }
    }

    private static String only(Site site, String level) {
        return site.labels(level).stream().findFirst().orElse("");
    }
}
