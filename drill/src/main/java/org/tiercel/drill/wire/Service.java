package org.tiercel.drill.wire;

import org.tiercel.core.ServiceId;

/**
 * One process of the cloud, which a provider can crash or freeze.
 *
 * @param name as the provider knows it
 * @param program such as {@code nova-compute}
 */
public record Service(String name, String program, String host) {
    public static final Service USER = new Service("user", "user", "");
    public static final String COMPUTE = ServiceId.COMPUTE;

    public boolean isCompute() {
        return program.equals(COMPUTE);
    }
}
