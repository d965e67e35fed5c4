package org.tiercel.drill.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.drill.Folder;
import org.tiercel.drill.plan.Fault;
import org.tiercel.drill.plan.Plan;
import org.tiercel.drill.plan.Request;
import org.tiercel.drill.provider.Hook;
import org.tiercel.drill.provider.HookProvider;
import org.tiercel.drill.wire.Flow;
import org.tiercel.drill.wire.Messages;
import org.tiercel.drill.wire.Place;
import org.tiercel.drill.wire.Service;
import org.tiercel.drill.wire.Trap;
import org.tiercel.drill.wire.Wiretap;

/** With hooks that keep a service's state in a file. */
class InjectionTest {
    private static final Service API = new Service("api", "nova-api", "controller");
    private static final Service NEUTRON = new Service("a; touch owned", "neutron-server", "controller");
    private static final Place PLACE = new Place("nova-api", "neutron-server", Place.Kind.REST, "GET /", 1);

    private final Map<Hook, String> hooks = new EnumMap<>(Map.of(
            Hook.STATE, "cat state",
            Hook.CRASH, "echo stopped > state; echo \"$DRILL_SERVICE\" > victim",
            Hook.START, "echo running 2 > state",
            Hook.FREEZE, "echo frozen 1 > state",
            Hook.THAW, "echo running 1 > state",
            Hook.HANG, "true",
            Hook.UNHANG, "echo 1"));

    @TempDir
    Path path;

    @AutoClose
    private Journal journal;

    @AutoClose
    private Wiretap wiretap;

    private Injection injection;

    @BeforeEach
    void open() throws Exception {
        Files.writeString(path.resolve("state"), "running 1");
        journal = Journal.open(new Folder(path), "lab");
        wiretap = Wiretap.open(List.of(), (caller, tap) -> Optional.empty());
    }

    private Trap.Fate inject(Fault fault, Service sender) {
        injection = new Injection(
                new Plan(Request.STOP, fault, 3600, PLACE, "neutron-server"),
                new HookProvider(hooks, path),
                wiretap,
                journal);
        injection.flow = new Flow("req-1", "token", "compute-1", injection);
        return Messages.call(injection.flow, sender, NEUTRON, fault.stage);
    }

    @Test
    void aCrashIsJournalledWhileItLastsAndUndoneAtTheEnd() throws Exception {
        assertThat(inject(Fault.RECEIVER_CRASH, API)).isEqualTo(Trap.Fate.CUT);
        assertThat(path.resolve("victim")).hasContent(NEUTRON.name());
        assertThat(path.resolve("owned")).doesNotExist();
        assertThat(path.resolve("journal.json")).content().contains("start");

        injection.end();

        assertThat(injection.missed).isNull();
        assertThat(path.resolve("state")).hasContent("running 2");
        assertThat(path.resolve("journal.json")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({
        "RECEIVER_CRASH,CRASH,true,is as it was before",
        "RECEIVER_CRASH,CRASH,echo no route >&2; exit 7,The hook crash exited with 7",
        "RECEIVER_FREEZE,FREEZE,true,is not frozen",
        "HUNG_HYPERVISOR,UNHANG,echo 0,made no call to the hypervisor",
        "HUNG_HYPERVISOR,UNHANG,true,made no call to the hypervisor"
    })
    void aFaultThatHadNoEffectDidNotLand(Fault fault, Hook hook, String line, String why) throws Exception {
        hooks.put(hook, line);

        assertThat(inject(fault, API)).isEqualTo(Trap.Fate.PASS);
        injection.end();

        assertThat(injection.missed).contains(why).doesNotContain("no route");
    }

    @Test
    void anotherMessageSpringsNothing() throws Exception {
        assertThat(inject(Fault.RECEIVER_CRASH, Service.USER)).isEqualTo(Trap.Fate.PASS);
        injection.end();

        assertThat(injection.missed).contains("never sent");
        assertThat(path.resolve("state")).hasContent("running 1");
    }

    @Test
    void aFaultThatCannotBeUndoneStopsTheDrillAndIsLeftForTheNext() throws Exception {
        hooks.put(Hook.THAW, "exit 1");
        inject(Fault.RECEIVER_FREEZE, API);

        assertThatThrownBy(injection::end).hasMessageContaining("could not be undone");

        journal.close();
        assertThatThrownBy(() -> Journal.open(new Folder(path), "production")).hasMessageContaining("on the cloud lab");
        journal = Journal.open(new Folder(path), "lab");
        assertThat(journal.debts().faults()).containsExactly(new Journal.Remedy(Hook.THAW, NEUTRON));
    }
}
