package org.tiercel.app.preflight;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.tiercel.app.preflight.Check.Result;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.openstack.OpenStack;

/**
 * Reads from the APIs whatever Tiercel will need to.
 *
 * @param repairsUnasked whether any repair is on {@code auto}
 */
record CloudChecks(OpenStack cloud, boolean repairsUnasked, Consumer<Check> report) {
    private static final String NOBODY = "00000000-0000-0000-0000-000000000000";

    private static final Set<String> NEED_A_LOGIN = Set.of("identity", "services");

    private interface Question {
        String ask() throws CloudException;
    }

    /** @return the computes that Nova knows; none where they could not be read */
    List<ComputeService> run() {
        var computes = new ArrayList<ComputeService>();
        if (!check("identity", () -> cloud.describe("identity"))) {
            return computes;
        }
        rights();
        if (check("compute", () -> cloud.describe("compute")) && check("services", () -> computes(computes))) {
            check("servers", this::servers);
        }
        check("placement", () -> {
            cloud.hasAllocation(NOBODY);
            return cloud.describe("placement");
        });
        optional("network", Subject.Type.PORT, "ports");
        optional("block-storage", Subject.Type.VOLUME, "volumes");
        optional("image", Subject.Type.IMAGE, "images");
        return computes;
    }

    /** Says nothing of a login that may change things: which changes, only a try could tell. */
    private void rights() {
        try {
            if (cloud.onlyReads()) {
                report.accept(
                        repairsUnasked
                                ? Check.of(
                                        Result.FAILED,
                                        "rights",
                                        "repairs are on auto, and the credential's access rules let it only read",
                                        "Use a login that can repair, or set those repairs to propose or off.")
                                : Check.of(
                                        Result.OK,
                                        "rights",
                                        "the credential can only read, so the cloud would refuse a repair"));
            }
        } catch (CloudException e) {
            report.accept(Check.of(Result.UNREACHABLE, "rights", e.getMessage()));
        }
    }

    /** Servers' requests are followed and repaired without these services, so a failure is only a warning. */
    private void optional(String service, Subject.Type type, String resources) {
        try {
            if (cloud.offers(service)) {
                cloud.examiner().examine(new Subject(type, NOBODY, NOBODY));
                report.accept(Check.of(Result.OK, service, resources + " can be read"));
            }
        } catch (CloudException e) {
            report.accept(Check.of(
                    Result.WARNING, service, resources + " can be neither audited nor mended: " + e.getMessage()));
        }
    }

    private String computes(List<ComputeService> found) throws CloudException {
        found.addAll(cloud.computes());
        return Words.count(found.size(), "compute") + ", "
                + found.stream().filter(ComputeService::up).count() + " up";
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
            boolean refused = e.outcome() == CloudException.Outcome.REFUSED || e.isLoginRefused();
            Check failure = Check.of(refused ? Result.FAILED : Result.UNREACHABLE, name, e.getMessage());
            // Every later refusal has the same cure.
            report.accept(
                    refused && NEED_A_LOGIN.contains(name)
                            ? failure.mendedBy(
                                    "To make a login with the admin role, as an administrator:",
                                    CloudRights.ADMINISTRATOR)
                            : failure);
            return false;
        }
    }
}
