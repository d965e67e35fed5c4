package org.tiercel.oslo;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;

/**
 * The socket under one connection. It is cut when a call outlasts its deadline, because nothing else ends a write to a
 * broker that has stopped reading.
 */
final class Line {
    private final String address;
    private final Duration patience;
    private volatile Socket socket = new Socket();
    private volatile @Nullable String blockedBy;
    private volatile @Nullable String cutBecause;

    interface Call<T> {
        T run() throws IOException, TimeoutException, InterruptedException;
    }

    interface Task {
        void run() throws IOException, TimeoutException, InterruptedException;
    }

    Line(String address, Duration patience) {
        this.address = address;
        this.patience = patience;
    }

    /** Tries each of the name's addresses, for an equal share of the time. */
    Socket dial(String host, int port) throws IOException {
        var addresses = InetAddress.getAllByName(host);
        var failure = new IOException("it has no address");
        for (int i = 0; i < addresses.length && cutBecause == null; i++) {
            var attempt = new Socket();
            socket = attempt;
            try {
                attempt.setTcpNoDelay(true);
                attempt.connect(
                        new InetSocketAddress(addresses[i], port),
                        Math.toIntExact(patience.toMillis() / addresses.length));
                return attempt;
            } catch (IOException e) {
                attempt.close();
                failure = e;
            }
        }
        throw failure;
    }

    /** @param reason why the broker has stopped reading; null once it reads again */
    void blocked(@Nullable String reason) {
        blockedBy = reason;
    }

    /** @param purpose completes "Cannot …" in the one line that any failure becomes */
    <T> T within(String purpose, Call<T> call) throws IOException {
        var done = new CompletableFuture<Void>().orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS);
        var unused = done.exceptionally(late -> {
            expire();
            return null;
        });
        try {
            return call.run();
        } catch (IOException | TimeoutException | ShutdownSignalException | IllegalArgumentException e) {
            throw failure(purpose, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for RabbitMQ at " + address);
        } finally {
            done.complete(null);
        }
    }

    void run(String purpose, Task task) throws IOException {
        within(purpose, () -> {
            task.run();
            return task;
        });
    }

    /** Has no cause attached, so that its message is the whole story wherever it is printed. */
    IOException failure(String purpose, Throwable cause) {
        String why = cutBecause;
        String message = Words.printable(
                "RabbitMQ at " + address + ": cannot " + purpose + ": " + (why == null ? explain(cause) : why));
        return cause instanceof AuthenticationFailureException
                ? new LoginRefusedException(message)
                : new IOException(message);
    }

    void cut() {
        try {
            socket.close();
        } catch (IOException e) {
            // It is unusable either way, which is all that is wanted.
        }
    }

    private void expire() {
        String reason = blockedBy;
        cutBecause = reason == null
                ? "no answer within " + Words.of(patience)
                : "it has blocked publishers (" + reason + ")";
        cut();
    }

    private static String explain(Throwable failure) {
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof AuthenticationFailureException) {
                return "it refused the user name or password";
            } else if (link instanceof UnknownHostException) {
                return "the host name is unknown";
            } else if (link instanceof EOFException) {
                return "it closed the connection";
            } else if (link instanceof ShutdownSignalException signal) {
                if (signal.getReason() instanceof AMQP.Connection.Close close) {
                    return close.getReplyText();
                } else if (signal.getReason() instanceof AMQP.Channel.Close close) {
                    return close.getReplyText();
                }
            }
        }
        return Words.cause(failure);
    }
}
