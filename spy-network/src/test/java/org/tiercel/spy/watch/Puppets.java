package org.tiercel.spy.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Real processes under any title, each a shell that does as it is told. */
final class Puppets implements AutoCloseable {
    record Puppet(int pid, Process keeper, BufferedReader answers) {
        void tell(String command) throws IOException {
            keeper.getOutputStream().write((command + "\n").getBytes(UTF_8));
            keeper.getOutputStream().flush();
        }

        void signal(String name) throws IOException, InterruptedException {
            assertThat(new ProcessBuilder("bash", "-c", "kill -" + name + " " + pid)
                            .start()
                            .waitFor(30, TimeUnit.SECONDS))
                    .isTrue();
        }

        int answer() throws Exception {
            Heard.until(answers::ready);
            return Integer.parseInt(answers.readLine());
        }
    }

    /** The keeper never collects its child's status, so that every kernel still has it. */
    private static final String KEEPER = "(exec -a \"$0\" bash \"$@\") <&0 & exec sleep 300";

    private final Path script;
    private final List<ProcessHandle> started = new ArrayList<>();

    Puppets(Path folder) throws IOException {
        // The function blocks without forking, on a pipe that nobody writes to.
        script = Files.writeString(folder.resolve("strings"), """
                mkfifo "$0.$$"; exec 3<> "$0.$$"
                idle() { read -t 300 -u 3; }
                echo $$
                while read -r line; do eval "$line"; done
                """);
    }

    Puppet start(String title, String... arguments) throws Exception {
        var command = new ArrayList<>(List.of("bash", "-c", KEEPER, title, script.toString()));
        command.addAll(List.of(arguments));
        Process keeper = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        started.add(keeper.toHandle());
        var answers = keeper.inputReader(UTF_8);
        var puppet = new Puppet(own(new Puppet(0, keeper, answers).answer()), keeper, answers);
        Heard.until(() ->
                Files.readString(Path.of("/proc/" + keeper.pid() + "/cmdline")).startsWith("sleep"));
        return puppet;
    }

    /** A child that runs the same program, as a service's worker does. */
    int fork(Puppet parent) throws Exception {
        parent.tell("idle & echo $!");
        return own(parent.answer());
    }

    /** Has a process that a test caused ended with the others. */
    int own(int pid) {
        ProcessHandle.of(pid).ifPresent(started::add);
        return pid;
    }

    static boolean lives(int pid) throws IOException {
        Stat stat = Machine.real().proc().stat(pid);
        return stat != null && !stat.exited();
    }

    @Override
    public void close() {
        started.forEach(ProcessHandle::destroyForcibly);
    }
}
