package org.tiercel.alerts;

import java.util.LinkedHashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Counter;
import org.tiercel.core.Meters;
import org.tiercel.core.Words;

/** Tries a message until its receiver takes it, or the policy gives it up. */
final class Courier {
    private static final Logger LOG = LoggerFactory.getLogger(Courier.class);
    private static final int REMEMBERED = 10_000;

    private final Receiver receiver;
    private final RetryPolicy policy;
    private final Meters meters;
    /** A producer that restarts may publish a record again, and a failed commit makes Tiercel read it again. */
    private final Set<String> settled = new LinkedHashSet<>();

    Courier(Webhooks.Target target, RetryPolicy policy, Meters meters) {
        this.receiver = new Receiver(target, policy.exchange());
        this.policy = policy;
        this.meters = meters;
    }

    void deliver(Message message) throws InterruptedException {
        if (settled.contains(message.id())) {
            return;
        }
        meters.count(Counter.WEBHOOK_ATTEMPTS, persist(message) ? "delivered" : "dropped");
        settled.add(message.id());
        if (settled.size() > REMEMBERED) {
            settled.remove(settled.iterator().next());
        }
    }

    private boolean persist(Message message) throws InterruptedException {
        long began = System.nanoTime();
        int rejections = 0;
        String lastProblem = "";
        for (int attempt = 1; ; attempt++) {
            var answer = receiver.post(message);
            if (answer.accepted()) {
                if (attempt > 1) {
                    LOG.info("The webhook at {} took {} at attempt {}", receiver, message.type(), attempt);
                }
                return true;
            }
            rejections += answer.rejected() ? 1 : 0;
            if (rejections >= policy.rejections()
                    || System.nanoTime() - began >= policy.giveUpAfter().toNanos()) {
                LOG.warn(
                        "Dropped {} {} for the webhook at {} after {}: {}",
                        message.type(),
                        message.id(),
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
                        message.type(),
                        lastProblem);
            }
            meters.count(Counter.WEBHOOK_ATTEMPTS, "retried");
            Thread.sleep(policy.pause(attempt, answer.retryAfter()).toMillis());
        }
    }
}
