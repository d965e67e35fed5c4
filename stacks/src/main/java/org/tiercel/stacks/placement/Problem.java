package org.tiercel.stacks.placement;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.tiercel.stacks.template.Constraint;

/** Things to place, where they could stand, and the constraints between them. */
public record Problem(List<Site> sites, List<Item> items, List<Constraint> constraints) {
    /**
     * A compute or a storage back end.
     *
     * @param free by class of resource
     * @param labels for each level of a constraint, the hosts, zones or aggregates that it is in
     */
    public record Site(String name, Map<String, Long> free, Map<String, Set<String>> labels) {
        Set<String> labels(String level) {
            return labels.getOrDefault(level, Set.of());
        }
    }

    /** @param sites the names of those that could take it, were it alone */
    public record Item(String name, Map<String, Long> demand, Set<String> sites) {}

    Problem with(List<Constraint> others) {
        return new Problem(sites, items, others);
    }
}
