package org.tiercel.lab.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import org.tiercel.lab.Lab;
import org.tiercel.lab.Nova;

/** Clears away what one test's faults have leaked, which the next test's Tiercel would rightly find. */
final class Litter {
    private Litter() {}

    static void clear(Lab lab) {
        Nova nova = lab.nova();
        var servers = nova.call("GET", "/servers?all_tenants=1", null).body().findValuesAsText("id");
        for (JsonNode provider :
                nova.placement("GET", "/resource_providers").body().path("resource_providers")) {
            nova.placement("GET", "/resource_providers/" + provider.path("uuid").asText() + "/allocations")
                    .body()
                    .path("allocations")
                    .propertyStream()
                    .filter(held -> !servers.contains(held.getKey()))
                    .forEach(held -> nova.placement("DELETE", "/allocations/" + held.getKey()));
        }
        for (JsonNode port : nova.callService("network 2.0", "GET", "/v2.0/ports", null)
                .body()
                .path("ports")) {
            if (port.path("device_owner").asText().startsWith("compute:")
                    && !servers.contains(port.path("device_id").asText())) {
                nova.callService(
                        "network 2.0",
                        "DELETE",
                        "/v2.0/ports/" + port.path("id").asText(),
                        null);
            }
        }
        for (JsonNode image : nova.callService("image 2.0", "GET", "/v2/images?status=in:queued,saving", null)
                .body()
                .path("images")) {
            nova.callService(
                    "image 2.0", "DELETE", "/v2/images/" + image.path("id").asText(), null);
        }
        lab.run("guests")
                .lines()
                .map(line -> line.split(" ", -1))
                .filter(words -> !servers.contains(words[1]))
                .forEach(words -> ProcessHandle.of(Long.parseLong(words[2])).ifPresent(ProcessHandle::destroyForcibly));
    }
}
