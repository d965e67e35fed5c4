package org.tiercel.app.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each rule holds for Tiercel, and catches the classes under {@code offenders} that break it. */
class ArchitectureTest {
    private static final Tiers TIERCEL = new Tiers("org.tiercel");
    private static final Tiers OFFENDERS = new Tiers(ArchitectureTest.class.getPackageName() + ".offenders");

    private static final JavaClasses REAL = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("org/tiercel/fakes/"))
            .importPackages(TIERCEL.root());
    private static final JavaClasses OFFENDING = new ClassFileImporter().importPackages(OFFENDERS.root());

    @Test
    void everyClassIsInATier() {
        TIERCEL.everyClassIsInATier().check(REAL);

        assertThat(offences(OFFENDERS.everyClassIsInATier()))
                .singleElement()
                .asString()
                .contains("util.Stray");
    }

    @Test
    void importsPointOnlyToALowerTier() {
        TIERCEL.importsPointDown().check(REAL);

        assertThat(offences(OFFENDERS.importsPointDown()))
                .anyMatch(offence -> offence.contains("Upward.impure"))
                .anyMatch(offence -> offence.contains("Sideways.impure"))
                .noneMatch(offence -> offence.contains("Sideways.lower"));
    }

    @Test
    void coreStandsOnTheJdkAlone() {
        TIERCEL.coreStandsOnTheJdk().check(REAL);

        assertThat(offences(OFFENDERS.coreStandsOnTheJdk())).anyMatch(offence -> offence.contains("org.slf4j.Logger"));
    }

    @Test
    void rulesUseNoClockThreadOrIo() {
        TIERCEL.rulesArePure().check(REAL);

        assertThat(String.join("\n", offences(OFFENDERS.rulesArePure())))
                .contains(
                        "Instant.now",
                        "LocalDate.now",
                        "currentTimeMillis",
                        "nanoTime",
                        "Thread",
                        "java.io.File",
                        "java.net.URI");
    }

    private static List<String> offences(ArchRule rule) {
        return rule.evaluate(OFFENDING).getFailureReport().getDetails();
    }
}
