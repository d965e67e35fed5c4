package org.tiercel.openstack;

import java.util.Optional;
import java.util.function.Consumer;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Examiner;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.audit.Inventory;
import org.tiercel.core.cloud.CloudException;

/** Lists a real cloud, and reads its resources by id. */
final class RestExaminer implements Examiner {
    private final OpenStack nova;
    private final ServerListing listing;
    private final Rest rest;
    private final Rest surveying;

    RestExaminer(OpenStack nova, ServerListing listing, Rest rest) {
        this.nova = nova;
        this.listing = listing;
        this.rest = rest;
        surveying = rest.forSurveys();
    }

    @Override
    public Inventory survey(Consumer<String> progress) throws InterruptedException {
        return new Survey(listing, surveying, progress).take();
    }

    @Override
    public Dossier examine(Subject subject) throws CloudException {
        return new Examination(nova, rest).of(subject);
    }

    @Override
    public Optional<String> send(Fix fix) throws CloudException {
        return rest.send(fix);
    }
}
