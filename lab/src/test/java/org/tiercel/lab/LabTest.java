package org.tiercel.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The harness itself, on which every other test here relies. */
@ExtendWith(LabExtension.class)
class LabTest {
    @Test
    void aFailedCommandShowsWhatItPrinted(Lab lab) {
        assertThatThrownBy(() -> lab.run("kill", "nobody"))
                .hasMessageContaining("lab kill nobody exited with 2")
                .hasMessageContaining("invalid choice");
    }

    @Test
    void theDemoUserIsNoAdministrator(Lab lab) {
        assertThat(lab.nova().call("GET", "/os-services", null).status()).isEqualTo(200);
        assertThat(lab.novaAsDemo().call("GET", "/os-services", null).status()).isEqualTo(403);
    }
}
