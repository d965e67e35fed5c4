package org.tiercel.spy.watch;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Knows OpenStack's services by their programs' names. */
final class Services {
    static final String COMPUTE = "nova-compute";

    private static final Set<String> DAEMONS = Set.of("""
            nova-api nova-api-metadata nova-api-os-compute nova-compute nova-conductor nova-scheduler nova-novncproxy
            nova-serialproxy nova-spicehtml5proxy cinder-api cinder-backup cinder-scheduler cinder-volume glance-api
            glance-registry heat-all heat-api heat-api-cfn heat-engine neutron-api neutron-server neutron-rpc-server
            neutron-periodic-workers neutron-ovn-maintenance-worker neutron-bgp-dragent""".split("\\s+", -1));
    private static final Pattern NEUTRON_AGENT = Pattern.compile("neutron-[a-z0-9-]{1,40}-agent");
    private static final Pattern MODULE = Pattern.compile("(nova|cinder|glance|heat)\\.cmd\\.([a-z_]+)");
    private static final Pattern WSGI_NAME = Pattern.compile(
            "(keystone|placement|nova|cinder|glance|heat|neutron)(?:[-_.](?:api|wsgi|uwsgi|public|admin|main|metadata|meta|cfn|os|osapi|compute|server))*");
    private static final Pattern WSGI_TITLE =
            Pattern.compile("\\(wsgi:([\\w.-]+).*|([\\w.-]+?) ?uWSGI (?:master|worker).*");
    private static final Pattern WSGI_FILE = Pattern.compile("\\.(ini|ya?ml|xml|wsgi|py)$|:\\w+$");
    private static final Set<String> UWSGI_OPTIONS =
            Set.of("--ini", "--yaml", "--xml", "--wsgi-file", "--module", "-w");
    private static final Set<String> ONE_OFF = Set.of("-h", "--help", "--version");

    private Services() {}

    /** The service that a process is, or is a worker of. */
    static @Nullable String of(CommandLine line) {
        if (line.role() != CommandLine.Role.PROGRAM || line.words().stream().anyMatch(ONE_OFF::contains)) {
            return null;
        }
        Matcher module = MODULE.matcher(line.program());
        String program =
                module.matches() ? module.group(1) + "-" + module.group(2).replace('_', '-') : line.program();
        if (DAEMONS.contains(program) || NEUTRON_AGENT.matcher(program).matches()) {
            return program;
        }
        Matcher title = WSGI_TITLE.matcher(String.join(
                " ", line.words().subList(0, Math.min(3, line.words().size()))));
        if (title.matches()) {
            return api(requireNonNullElse(title.group(1), title.group(2)));
        }
        if (program.startsWith("uwsgi")) {
            return underUwsgi(line.words());
        }
        // Keystone and Placement have no daemon, only scripts that serve them for trials.
        return program.startsWith("keystone-wsgi-") || program.equals("placement-api") ? api(program) : null;
    }

    private static @Nullable String underUwsgi(List<String> words) {
        for (int at = 1; at < words.size(); at++) {
            String[] option = words.get(at).split("=", 2);
            String before = words.get(at - 1);
            boolean names = option.length == 2
                    ? UWSGI_OPTIONS.contains(option[0])
                    : UWSGI_OPTIONS.contains(before) || !before.startsWith("-");
            String api = names
                    ? api(WSGI_FILE
                            .matcher(CommandLine.name(option[option.length - 1]))
                            .replaceFirst(""))
                    : null;
            if (api != null) {
                return api;
            }
        }
        return null;
    }

    /** The API that a WSGI application, or a web server's group of processes, is named after. */
    static @Nullable String api(String name) {
        Matcher matcher = WSGI_NAME.matcher(name);
        if (name.length() > 60 || !matcher.matches()) {
            return null;
        }
        String project = matcher.group(1);
        return switch (project) {
            case "keystone", "placement" -> project;
            case "nova" -> name.contains("meta") ? "nova-api-metadata" : "nova-api";
            case "heat" -> name.contains("cfn") ? "heat-api-cfn" : "heat-api";
            default -> project + "-api";
        };
    }

    static boolean isWebServer(String program) {
        return program.equals("apache2")
                || program.equals("httpd")
                || program.startsWith("httpd-")
                || program.startsWith("httpd.");
    }

    /** Whether its title says that it is not a service's main process. */
    static boolean isWorker(CommandLine line) {
        List<String> start = line.words().subList(0, Math.min(4, line.words().size()));
        return start.contains("worker") || (!start.isEmpty() && start.get(0).startsWith("(wsgi:"));
    }
}
