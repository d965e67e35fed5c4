package org.tiercel.app.client;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Finding;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.drill.trial.Result;
import org.tiercel.drill.trial.Witness;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that find a running Tiercel, and what a drill reads from it. */
public final class ApiWitness implements Witness {
    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "Where Tiercel listens. Default: TIERCEL_URL, or else " + ClientCommand.DEFAULT_URL + ".")
    private @Nullable String url;

    @Mixin
    private Login login = new Login();

    private @Nullable ApiClient client;

    private interface Reading<T> {
        T from(ApiClient api) throws ClientError, InterruptedException;
    }

    private <T> T read(Reading<T> reading) throws IOException, InterruptedException {
        try {
            if (client == null) {
                client = new ApiClient(ClientCommand.connect(url, login));
            }
            return reading.from(client);
        } catch (ClientError e) {
            client = null; // A token of Keystone's may have run out.
            throw new IOException("Tiercel: " + e.getMessage(), e);
        }
    }

    @Override
    public boolean isCalm() throws IOException, InterruptedException {
        var status = read(ApiClient::status);
        return status.ready()
                && Boolean.FALSE.equals(status.paused())
                && status.brakedBy() == null
                && status.openFindings().getOrDefault(Finding.Kind.FAILED_LAYER, 0) == 0
                && status.repairs() != null
                && status.repairs().getOrDefault(RepairRecord.State.RUNNING, 0) == 0;
    }

    @Override
    public List<Result.Claim> findings() throws IOException, InterruptedException {
        return read(api -> api.findings(Map.of())).stream()
                .map(finding -> new Result.Claim(
                        finding.id(),
                        Words.of(finding.kind()),
                        Words.of(finding.reason()),
                        finding.subject().id(),
                        finding.summary(),
                        finding.openedAt()))
                .toList();
    }

    @Override
    public List<Result.Deed> repairs() throws IOException, InterruptedException {
        return read(api -> api.repairs(Map.of())).stream()
                .map(repair -> new Result.Deed(
                        repair.id(),
                        Words.of(repair.kind()),
                        repair.subject().id(),
                        Words.of(repair.state()),
                        repair.note(),
                        repair.calls().stream()
                                .flatMap(call -> Stream.ofNullable(call.sentAt()))
                                .findFirst()
                                .orElse(null)))
                .toList();
    }
}
