package org.tiercel.app.preflight;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.tiercel.app.preflight.Check.Result;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.openstack.OpenStack;

/** Reads from the APIs whatever Tiercel will need to. */
record CloudChecks(OpenStack cloud, Consumer<Check> report) {
    private static final String NOBODY = "00000000-0000-0000-0000-000000000000";

    private static final Pattern LOGIN_REFUSED = Pattern.compile(" does not accept | a token for no project");

    private interface Question {
        String ask() throws CloudException;
    }

    /** @return the hosts of the computes that Nova calls up */
    List<String> run() {
        var hosts = new ArrayList<String>();
        if (!check("identity", () -> cloud.describe("identity"))) {
            return hosts;
        }
        if (check("compute", () -> cloud.describe("compute")) && check("services", () -> computes(hosts))) {
            check("servers", this::servers);
        }
        check("placement", () -> {
            cloud.hasAllocation(NOBODY);
            return cloud.describe("placement");
        });
        return hosts;
    }

    private String computes(List<String> up) throws CloudException {
        var computes = cloud.computes();
        computes.stream().filter(ComputeService::up).map(ComputeService::host).forEach(up::add);
        return Words.count(computes.size(), "compute") + ", " + up.size() + " up";
    }

    private String servers() throws CloudException {
        var count = new AtomicInteger();
        var sample = new AtomicReference<String>();
        int unknown = cloud.listServers(server -> {
            count.incrementAndGet();
            sample.set(server.id());
        });
        String id = sample.get();
        if (id != null) {
            cloud.inspect(id);
        }
        if (unknown > 0) {
            report.accept(
                    Check.of(Result.WARNING, "cells", Words.count(unknown, "server") + " in a cell that is down"));
        }
        return Words.count(count.get(), "server") + " in all projects"
                + (id == null ? "" : "; their actions can be read");
    }

    private boolean check(String name, Question question) {
        try {
            report.accept(Check.of(Result.OK, name, question.ask()));
            return true;
        } catch (CloudException e) {
            // A call for which Keystone gave no token was not sent, so only the words tell a wrong password from an
            // outage.
            boolean refused = e.outcome() == CloudException.Outcome.REFUSED
                    || LOGIN_REFUSED.matcher(e.getMessage()).find();
            report.accept(Check.of(refused ? Result.FAILED : Result.UNREACHABLE, name, e.getMessage()));
            return false;
        }
    }
}
