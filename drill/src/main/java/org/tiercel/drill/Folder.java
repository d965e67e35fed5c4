package org.tiercel.drill;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.tiercel.bus.Json;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.drill.plan.Graph;
import org.tiercel.drill.plan.Plan;
import org.tiercel.drill.trial.Arm;
import org.tiercel.drill.trial.Result;
import org.tiercel.openstack.yaml.TextFile;

/** Where a drill keeps its graphs, plans, results and journal, each as a file of JSON. */
public record Folder(Path path) {
    private static final int FORMAT = 1;

    /** People write plans too. */
    private static final ObjectMapper ANY_CASE = new JsonMapper.Builder((JsonMapper) Json.MAPPER.copy())
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .build();

    public void save(Graph graph) throws IOException {
        write(path.resolve("graphs/" + Words.of(graph.request()) + ".json"), graph);
    }

    public List<Graph> graphs() throws BadInput, IOException {
        var graphs = readAll(path.resolve("graphs"), Graph.class);
        graphs.sort(Comparator.comparing(Graph::request));
        return graphs;
    }

    public Path plans() {
        return path.resolve("plans");
    }

    /** In place of those that an earlier call saved. One that a person has added or changed stays. */
    public void save(List<Plan> plans) throws BadInput, IOException {
        for (Path file : files(plans())) {
            if (file.equals(fileOf(plan(file)))) {
                Files.delete(file);
            }
        }
        for (Plan plan : plans) {
            if (!Files.exists(fileOf(plan))) {
                write(fileOf(plan), plan);
            }
        }
    }

    private Path fileOf(Plan plan) {
        return plans().resolve(plan.id() + ".json");
    }

    /** @param places files, or folders of them */
    public static List<Plan> plansIn(List<Path> places) throws BadInput, IOException {
        var plans = new ArrayList<Plan>();
        for (Path place : places) {
            for (Path file : Files.isDirectory(place) ? files(place) : List.of(place)) {
                plans.add(plan(file));
            }
        }
        return plans;
    }

    private static Plan plan(Path file) throws BadInput {
        Plan plan = read(file, Plan.class, true);
        Optional<String> flaw = plan.flaw();
        if (flaw.isPresent()) {
            throw new BadInput(Words.printable(file + ": " + flaw.get() + "."));
        }
        return plan;
    }

    public void save(Arm arm, Result result) throws IOException {
        write(results(arm).resolve(result.plan().id() + ".json"), result);
    }

    public List<Result> resultsOf(Arm arm) throws BadInput, IOException {
        var results = readAll(results(arm), Result.class);
        results.sort(Comparator.comparing(Result::startedAt));
        return results;
    }

    private Path results(Arm arm) {
        return path.resolve("results").resolve(Words.of(arm));
    }

    private static <T> List<T> readAll(Path folder, Class<T> type) throws BadInput, IOException {
        var all = new ArrayList<T>();
        for (Path file : files(folder)) {
            all.add(read(file, type, type != Result.class));
        }
        return all;
    }

    private static List<Path> files(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (var files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".json"))
                    .sorted()
                    .toList();
        }
    }

    /** @param whole whether no field may be null */
    public static <T> T read(Path file, Class<T> type, boolean whole) throws BadInput {
        String name = Words.printable(file.toString());
        try {
            JsonNode tree = Json.MAPPER.readTree(TextFile.read(file));
            if (!tree.isObject()) {
                throw new BadInput(name + " does not hold a JSON object.");
            }
            if (tree.path("format").asInt(FORMAT) > FORMAT) {
                throw new BadInput(name + " was written by a newer Tiercel.");
            }
            var reader = ANY_CASE.readerFor(type).with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);
            return (whole ? reader.with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES) : reader)
                    .readValue(tree);
        } catch (JsonMappingException e) {
            String field = e.getPath().stream()
                    .map(step -> requireNonNullElse(step.getFieldName(), String.valueOf(step.getIndex())))
                    .collect(Collectors.joining("."));
            throw new BadInput("%s: %s is missing or wrong.".formatted(name, Words.printable(field)));
        } catch (JsonProcessingException e) {
            var place = e.getLocation();
            throw new BadInput(name + " is not JSON" + (place == null ? "." : ", at line " + place.getLineNr() + "."));
        } catch (IOException e) {
            throw new BadInput(name + " cannot be read: " + Words.cause(e));
        }
    }

    public static void write(Path file, Object value) throws IOException {
        ObjectNode tree = Json.MAPPER.createObjectNode().put("format", FORMAT);
        tree.setAll(Json.MAPPER.<ObjectNode>valueToTree(value));
        write(file, tree.toPrettyString() + "\n");
    }

    /** Whole or not at all. */
    public static void write(Path file, String text) throws IOException {
        Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
        Path draft = Files.writeString(
                file.resolveSibling(file.getFileName() + ".new"),
                text,
                StandardOpenOption.CREATE,
                StandardOpenOption.TRUNCATE_EXISTING,
                StandardOpenOption.DSYNC);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
