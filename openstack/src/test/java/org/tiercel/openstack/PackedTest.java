package org.tiercel.openstack;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.Port;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.Volume;

class PackedTest {
    private static final Instant AT = Instant.parse("2026-12-25T10:00:00.123456789Z");

    private static <T> void comesBack(Class<T> type, IntFunction<T> row) {
        List<T> rows = IntStream.range(0, 2 * Packed.BLOCK + 7).mapToObj(row).toList();
        var packed = new Packed<>(type);
        packed.addAll(rows);

        assertThat(packed.equals(rows)).as(type.getSimpleName()).isTrue();
        assertThat(packed.get(3)).isEqualTo(rows.get(3));
    }

    @Test
    void eachKindOfRowComesBackAsItWas() {
        comesBack(
                Server.class,
                n -> new Server(
                        "s" + n, "é\"\n" + n, "p", "ACTIVE", "active", null, Server.Power.RUNNING, "h", true, AT));
        comesBack(Port.class, n -> new Port("p" + n, "", "p", "s" + n, "compute:nova", n, AT, AT));
        comesBack(Allocation.class, n -> new Allocation("s" + n, "rp", Map.of("VCPU", 1L), 4L, null, null));
        comesBack(Volume.class, n -> new Volume("v" + n, "", "p", "in-use", null, 1, AT));
        comesBack(Attachment.class, n -> new Attachment("a" + n, "v", null, "attached", null, "h"));
        comesBack(Survey.Attached.class, n -> new Survey.Attached("s" + n, List.of("v" + n)));
    }
}
