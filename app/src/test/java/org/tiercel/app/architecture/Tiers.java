package org.tiercel.app.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.ConditionEvents;
import com.tngtech.archunit.lang.SimpleConditionEvent;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The rules between modules.
 *
 * @param root the package that holds one package for each module
 */
record Tiers(String root) {
    /** From the lowest up. */
    private static final List<Set<String>> TIERS = List.of(
            Set.of("core"),
            Set.of("rules", "bus", "openstack", "oslo"),
            Set.of("ingest", "spy", "streams", "reconciler", "web", "alerts", "stacks", "spot", "drill", "simulator"),
            Set.of("app"));

    private static final Pattern IMPURE_TYPE =
            Pattern.compile("java\\.(io|net|nio\\.file|nio\\.channels|sql|util\\.concurrent|util\\.logging)\\..*"
                    + "|java\\.lang\\.(Thread|ThreadLocal|Runtime|Process|ProcessBuilder|System)(\\$.*)?"
                    + "|java\\.time\\.(Clock|InstantSource)|java\\.util\\.(Timer|Date|Calendar|Random)");
    private static final Pattern IMPURE_CALL = Pattern.compile(
            "java\\.time\\..*\\.now|java\\.lang\\.Math\\.random|java\\.util\\.UUID\\.randomUUID|java\\..*\\.(parallel|parallelStream)");

    ArchRule everyClassIsInATier() {
        return classes().should(new ArchCondition<>("be in a module that has a tier") {
            @Override
            public void check(JavaClass type, ConditionEvents events) {
                if (tier(type) < 0) {
                    events.add(SimpleConditionEvent.violated(type, type.getName() + " is in no tier"));
                }
            }
        });
    }

    ArchRule importsPointDown() {
        return classes().should(new ArchCondition<>("use only their own module and those of lower tiers") {
            @Override
            public void check(JavaClass type, ConditionEvents events) {
                for (var dependency : type.getDirectDependenciesFromSelf()) {
                    var target = dependency.getTargetClass().getBaseComponentType();
                    if (tier(type) >= 0
                            && tier(target) >= tier(type)
                            && !module(target).equals(module(type))) {
                        events.add(SimpleConditionEvent.violated(dependency, dependency.getDescription()));
                    }
                }
            }
        });
    }

    ArchRule coreStandsOnTheJdk() {
        return classes()
                .that()
                .resideInAPackage(root + ".core..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(root + ".core..", "java..", "javax.net..", "org.jspecify..");
    }

    ArchRule rulesArePure() {
        return noClasses()
                .that()
                .resideInAPackage(root + ".rules..")
                .should()
                .dependOnClassesThat(DescribedPredicate.describe(
                        "are clocks, threads, chance or I/O",
                        type -> IMPURE_TYPE
                                .matcher(type.getBaseComponentType().getName())
                                .matches()))
                .orShould()
                .accessTargetWhere(DescribedPredicate.<JavaAccess<?>>describe(
                        "reads the time, draws lots or starts threads",
                        access -> IMPURE_CALL
                                .matcher(access.getTargetOwner().getName() + "." + access.getName())
                                .matches()));
    }

    /** Negative for a class in none. */
    private int tier(JavaClass type) {
        return IntStream.range(0, TIERS.size())
                .filter(tier -> TIERS.get(tier).contains(module(type)))
                .findFirst()
                .orElse(-1);
    }

    private String module(JavaClass type) {
        String name = type.getPackageName();
        return name.startsWith(root + ".") ? name.substring(root.length() + 1).split("\\.", 2)[0] : "";
    }
}
