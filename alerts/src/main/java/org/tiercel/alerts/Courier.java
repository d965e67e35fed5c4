package org.tiercel.alerts;

import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Counter;
import org.tiercel.core.Meters;
import org.tiercel.core.Words;

/** Tries a post until its receiver takes it, or the policy gives it up. */
final class Courier {
    private static final Logger LOG = LoggerFactory.getLogger(Courier.class);

    private final Receiver receiver;
    private final RetryPolicy policy;
    private final Meters meters;
    private final BooleanSupplier entitled;

    Courier(Receiver receiver, RetryPolicy policy, Meters meters, BooleanSupplier entitled) {
        this.entitled = entitled;
        this.receiver = receiver;
        this.policy = policy;
        this.meters = meters;
    }

    void deliver(Post post) throws InterruptedException {
        meters.count(Counter.WEBHOOK_ATTEMPTS, persist(post) ? "delivered" : "dropped");
    }

    private boolean persist(Post post) throws InterruptedException {
        long began = System.nanoTime();
        int rejections = 0;
        String lastProblem = "";
        for (int attempt = 1; ; attempt++) {
            while (!entitled.getAsBoolean()) {
                Thread.sleep(25);
            }
            var answer = receiver.post(post);
            if (answer.accepted()) {
                if (attempt > 1) {
                    LOG.info("The webhook at {} took {} at attempt {}", receiver, post.what(), attempt);
                }
                return true;
            }
            rejections += answer.rejected() ? 1 : 0;
            if (rejections >= policy.rejections()
                    || System.nanoTime() - began >= policy.giveUpAfter().toNanos()) {
                LOG.warn(
                        "Dropped {} {} for the webhook at {} after {}: {}",
                        post.what(),
                        post.id(),
                        receiver,
                        Words.count(attempt, "attempt"),
                        answer.description());
                return false;
            }
            if (!answer.description().equals(lastProblem)) {
                lastProblem = answer.description();
                LOG.warn(
                        "The webhook at {} did not take {}, and will be tried again: {}",
                        receiver,
                        post.what(),
                        lastProblem);
            }
            meters.count(Counter.WEBHOOK_ATTEMPTS, "retried");
            Thread.sleep(policy.pause(attempt, answer.retryAfter()).toMillis());
        }
    }
}
