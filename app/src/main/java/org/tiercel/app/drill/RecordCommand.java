package org.tiercel.app.drill;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.tiercel.app.Exit;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.drill.Folder;
import org.tiercel.drill.plan.Graph;
import org.tiercel.drill.plan.Request;
import org.tiercel.drill.score.Picture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "record", description = "Make requests with no fault, and draw who sent what to whom.")
final class RecordCommand extends LiveStep {
    static final String NAMES = "create, delete, stop, resize and attach";

    @Parameters(paramLabel = "REQUEST", description = "Default: " + NAMES + ".")
    private List<String> names = new ArrayList<>();

    @Override
    int take() throws BadInput, IOException, CloudException, InterruptedException {
        Set<Request> requests =
                names.isEmpty() ? EnumSet.allOf(Request.class) : Filters.constants("REQUEST", names, Request.class);
        live(settings(), "This sends the cloud's traffic through proxies, and makes and deletes servers.", drill -> {
            for (Request request : requests) {
                Graph graph = drill.record(request);
                Path picture = dir.resolve("graphs/" + Words.of(request) + ".svg");
                folder().save(graph);
                Folder.write(picture, Picture.of(graph, List.of()));
                say("%s: %s, drawn in %s"
                        .formatted(Words.of(request), Words.count(graph.edges().size(), "message"), picture));
            }
        });
        return Exit.SUCCESS;
    }
}
