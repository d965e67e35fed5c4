package org.tiercel.spy.watch;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A process's arguments, or the title that it has put in their place.
 *
 * @param program the name of what runs: for an interpreter, of its script
 */
record CommandLine(List<String> words, String program, Role role) {
    enum Role {
        /** It does work of its own. */
        PROGRAM,
        /** A shell script, which may become another program by exec. */
        SCRIPT,
        /** A shell or wrapper, which only starts what its arguments name. */
        WRAPPER,
        /** It shows, edits or steers what its arguments name. */
        ONLOOKER
    }

    private static final Pattern NUL = Pattern.compile("\0");
    private static final Pattern SPACES = Pattern.compile(" +");
    private static final Pattern PYTHON = Pattern.compile("(platform-python|python|pypy)[0-9.]*");
    private static final Pattern INLINE = Pattern.compile("-[a-zA-Z]*c");
    private static final Set<String> SHELLS = names("sh bash dash ash zsh ksh fish");
    private static final Set<String> WRAPPERS = names("""
            sudo su runuser doas env nohup setsid nice ionice chrt taskset timeout time flock xargs stdbuf chroot nsenter
            unshare ip setpriv gosu su-exec dumb-init tini docker-init catatonit start-stop-daemon systemd-run runc crun
            conmon docker podman screen SCREEN tmux""");
    private static final Set<String> ONLOOKERS = names("""
            tail head cat less more most pager view vi vim vim.basic vim.tiny nvim nano emacs ed sudoedit man grep egrep
            fgrep zgrep rg ag sed awk gawk mawk tee watch ps pgrep pkill pidof top htop lsof find ls cp mv diff strace
            ltrace gdb perf py-spy journalctl systemctl service ssh scp rsync git logger logrotate crudini""");

    /** @param raw as in {@code /proc/PID/cmdline} */
    static CommandLine parse(String raw) {
        var words = new ArrayList<>(
                NUL.splitAsStream(raw).filter(word -> !word.isBlank()).toList());
        if (words.isEmpty()) {
            return new CommandLine(List.of(), "", Role.WRAPPER);
        }
        if (words.size() == 1 || !words.get(0).startsWith("/")) {
            words.addAll(0, SPACES.splitAsStream(words.remove(0).strip()).toList());
        }
        String first = name(words.get(0));
        if (SHELLS.contains(first)) {
            String script = script(words);
            return script == null ? new CommandLine(words, first, Role.WRAPPER) : of(words, script, Role.SCRIPT);
        }
        String script = PYTHON.matcher(first).matches() ? script(words) : null;
        return of(words, requireNonNullElse(script, first), Role.PROGRAM);
    }

    private static CommandLine of(List<String> words, String program, Role otherwise) {
        Role role = WRAPPERS.contains(program) ? Role.WRAPPER : otherwise;
        return new CommandLine(words, program, ONLOOKERS.contains(program) ? Role.ONLOOKER : role);
    }

    /** The script or module that an interpreter was given, if any. */
    private static @Nullable String script(List<String> words) {
        for (int at = 1; at < words.size(); at++) {
            String word = words.get(at);
            if (INLINE.matcher(word).matches()) {
                return null;
            }
            if (!word.startsWith("-") && !List.of("-W", "-X", "-o").contains(words.get(at - 1))) {
                return name(word);
            }
        }
        return null;
    }

    /** Without its folder, a login shell's dash or a title's colon. */
    static String name(String word) {
        String name = word.substring(word.lastIndexOf('/') + 1);
        name = name.startsWith("-") ? name.substring(1) : name;
        return name.endsWith(":") ? name.substring(0, name.length() - 1) : name;
    }

    private static Set<String> names(String text) {
        return Set.of(text.split("\\s+", -1));
    }

    String text() {
        return String.join(" ", words);
    }

    boolean launches() {
        return role == Role.SCRIPT || role == Role.WRAPPER;
    }

    /** A command line may hold a password. */
    @Override
    public String toString() {
        return program;
    }
}
