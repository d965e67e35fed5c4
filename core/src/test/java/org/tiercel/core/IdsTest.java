package org.tiercel.core;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class IdsTest {
    /** The journal knows a repair by its id, so no release may change how ids are made. */
    @Test
    void anIdIsTheStartOfTheMd5OfItsParts() {
        assertThat(Ids.of("f", "abc")).isEqualTo("f-900150983cd2");
        assertThat(Ids.of("f", "a", "bc")).isNotEqualTo(Ids.of("f", "ab", "c"));
    }

    @Test
    void aServicesIdSurvivesColonsInItsPlace() {
        var conductor = ServiceId.conductor("[::1]:5672/cell");

        assertThat(ServiceId.parse(conductor.id())).isEqualTo(conductor);
        assertThat(conductor.queue()).isEqualTo("conductor");
    }
}
