package org.tiercel.web;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.tiercel.core.Daemons;
import org.tiercel.core.Words;
import org.tiercel.core.repair.Steering;

/** Calls something that blocks, on a few threads of its own. Every refusal becomes an {@link ApiError}. */
final class BlockingCalls implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final int THREADS = 4;
    private static final int WAITING = 256;

    @FunctionalInterface
    interface Call<T> {
        T run() throws Steering.Refusal;
    }

    private final Vertx vertx;
    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
            THREADS, THREADS, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(WAITING), Daemons.named("api-calls"));

    private final String callee;
    private final Duration patience;

    /** @param callee what its errors call it */
    BlockingCalls(Vertx vertx, String callee) {
        this(vertx, callee, PATIENCE);
    }

    BlockingCalls(Vertx vertx, String callee, Duration patience) {
        this.patience = patience;
        this.callee = callee;
        this.vertx = vertx;
    }

    <T> Future<T> call(Call<T> call) {
        return call(patience, call);
    }

    <T> Future<T> call(Duration deadline, Call<T> call) {
        var answer = new CompletableFuture<T>();
        long timer = vertx.setTimer(
                deadline.toMillis(),
                unused -> answer.completeExceptionally(
                        new ApiError(503, callee + " did not answer within " + Words.of(deadline))));
        try {
            pool.execute(() -> run(call, answer));
        } catch (RejectedExecutionException e) {
            answer.completeExceptionally(new ApiError(503, "too many requests are waiting for " + callee));
        }
        return Future.fromCompletionStage(answer, vertx.getOrCreateContext())
                .andThen(unused -> vertx.cancelTimer(timer));
    }

    private <T> void run(Call<T> call, CompletableFuture<T> answer) {
        if (answer.isDone()) {
            return; // Its caller has been told that it failed, so an approval must not begin now.
        }
        try {
            answer.complete(call.run());
        } catch (Steering.Refusal refusal) {
            answer.completeExceptionally(ApiError.of(refusal));
        } catch (RuntimeException e) {
            answer.completeExceptionally(e);
        }
    }

    @Override
    public void close() {
        pool.shutdownNow();
    }
}
