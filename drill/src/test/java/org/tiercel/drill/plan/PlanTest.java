package org.tiercel.drill.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.core.BadInput;
import org.tiercel.drill.Folder;
import org.tiercel.drill.wire.Place;

class PlanTest {
    private static final Place CAST = new Place("nova-api", "rabbitmq", Place.Kind.CAST, "compute stop_instance", 1);
    private static final Map<Fault, List<Duration>> USUAL =
            Stream.of(Fault.values()).collect(Collectors.toMap(fault -> fault, fault -> List.of(fault.usualTime)));

    @TempDir
    Path path;

    private static List<Plan> at(Place place, String receiver) {
        return Plan.all(new Graph(Request.STOP, List.of(new Graph.Edge(place, receiver, 0))), USUAL);
    }

    private static List<Plan> many() {
        var plans = new ArrayList<>(at(CAST, "nova-compute"));
        IntStream.rangeClosed(1, 200)
                .mapToObj(nth -> new Place("nova-conductor", "mariadb", Place.Kind.SQL, "UPDATE instances", nth))
                .forEach(place -> plans.addAll(at(place, "mariadb")));
        return plans;
    }

    private static List<Plan> sample(int size, long seed) {
        return new Selection(Set.of(), Set.of(), Set.of(), size, seed).of(many());
    }

    @Test
    void eachMessageGetsTheFaultsThatCanBefallIt() {
        assertThat(at(CAST, "nova-compute")).map(Plan::fault).hasSize(10).doesNotContain(Fault.CRASH_BEFORE_ANSWER);
        assertThat(at(CAST, "nova-conductor")).map(Plan::fault).doesNotContain(Fault.HUNG_HYPERVISOR);
        assertThat(at(new Place("user", "nova-api", Place.Kind.REST, "POST /servers", 1), "nova-api"))
                .map(Plan::fault)
                .containsExactlyInAnyOrder(Fault.RECEIVER_CRASH, Fault.CRASH_BEFORE_ANSWER, Fault.RECEIVER_FREEZE);
        assertThat(many()).map(Plan::id).doesNotHaveDuplicates();
    }

    @Test
    void aSampleGoesByItsSeedAndLeavesOutNoRareVictim() {
        assertThat(sample(20, 1)).isEqualTo(sample(40, 1).subList(0, 20)).isNotEqualTo(sample(20, 2));
        assertThat(sample(10, 1)).map(Plan::victim).contains("hypervisor", "rabbitmq", "nova-api", "mariadb");
        assertThat(sample(100_000, 1)).hasSameSizeAs(many());
    }

    @Test
    void allPlansComeInTheOrderOfASample() {
        assertThat(new Selection(Set.of(), Set.of(), Set.of(), null, 1).of(many()))
                .isEqualTo(sample(100_000, 1));
    }

    @Test
    void filtersApplyTogether() {
        assertThat(new Selection(Set.of(Request.STOP), Set.of(Fault.SENDER_CRASH), Set.of("nova-api"), null, 1)
                        .of(many()))
                .singleElement()
                .matches(plan -> plan.place().equals(CAST));
    }

    @Test
    void planningAgainKeepsAPlanThatAPersonHasChanged() throws Exception {
        var folder = new Folder(path);
        var plans = at(CAST, "nova-compute");
        folder.save(plans);
        assertThat(Folder.plansIn(List.of(folder.plans()))).containsExactlyInAnyOrderElementsOf(plans);
        Path file = folder.plans().resolve(plans.get(0).id() + ".json");
        Files.writeString(
                file,
                "\uFEFF"
                        + Files.readString(file)
                                .replaceFirst("\"seconds\" : \\d+", "\"seconds\": 99")
                                .replace("\n", "\r\n"));

        folder.save(List.of());

        assertThat(Folder.plansIn(List.of(folder.plans()))).map(Plan::seconds).containsExactly(99L);
    }

    @Test
    void aPlanMayNameItsRequestAndFaultInAnyCase() throws Exception {
        Path file = path.resolve("mine.json");
        var plan = new Plan(Request.STOP, Fault.LOST_CAST, 0, CAST, "nova-compute");
        Folder.write(file, plan);
        Files.writeString(
                file, Files.readString(file).replace("\"stop\"", "\"STOP\"").replace("lost-cast", "Lost-Cast"));

        assertThat(Folder.plansIn(List.of(file))).containsExactly(plan);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "lost-cast | lost-cats | fault is missing or wrong",
                "\"nth\" | \"n\" | place.nth is missing or wrong",
                "\"cast\" | \"rest\" | lost-cast cannot befall this message",
                "\"seconds\" : 0 | \"seconds\" : -1 | seconds must be from 0",
                "\"format\" : 1 | \"format\" : 2 | written by a newer Tiercel",
                "\"stop\" | stop | is not JSON, at line 3"
            })
    void aBadPlanIsNamedWithItsCause(String good, String bad, String complaint) throws Exception {
        Path file = path.resolve("mine.json");
        Folder.write(file, new Plan(Request.STOP, Fault.LOST_CAST, 0, CAST, "nova-compute"));
        Files.writeString(file, Files.readString(file).replace(good, bad));

        assertThatThrownBy(() -> Folder.plansIn(List.of(file)))
                .isInstanceOf(BadInput.class)
                .hasMessageContainingAll("mine.json", complaint);
    }
}
