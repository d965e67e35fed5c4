package org.tiercel.drill;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.tiercel.core.Budget;
import org.tiercel.core.Meters;
import org.tiercel.drill.plan.Fault;
import org.tiercel.drill.provider.Provider;
import org.tiercel.drill.wire.Service;
import org.tiercel.drill.wire.Tap;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.openstack.OpenStack;

/**
 * A drill's settings.
 *
 * @param host the compute on which each server starts
 * @param faults how long each lasts; a fault with several times gives a plan for each
 * @param answerWithin how long the API may take
 * @param settle how long the cloud has, once the fault is undone, before a violation counts as lasting
 */
public record DrillSettings(
        CloudConfig cloud,
        Provider provider,
        List<Service> services,
        List<Tap> taps,
        String host,
        String image,
        String network,
        String flavor,
        String largerFlavor,
        Map<Fault, List<Duration>> faults,
        Duration answerWithin,
        Duration settle) {
    public Optional<Service> service(String name) {
        return services.stream().filter(service -> service.name().equals(name)).findAny();
    }

    /** A login with a token of its own. */
    public OpenStack login(Duration timeout) {
        return new OpenStack(cloud, timeout, new Budget(50, Duration.ofSeconds(1)), Meters.NONE);
    }
}
