package org.tiercel.app.client;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.tiercel.app.client.ClientError.Why;
import org.tiercel.core.BadInput;
import org.tiercel.core.stack.Stacks;
import org.tiercel.openstack.yaml.TextFile;
import org.tiercel.stacks.template.Document;
import picocli.CommandLine.Option;

/** The options that name a template and its parameters. */
final class TemplateOptions {
    @Option(
            names = {"-t", "--template"},
            paramLabel = "FILE",
            required = true,
            description = "HOT or CloudFormation, in YAML or JSON.")
    Path file = Path.of("");

    @Option(names = "--parameter", paramLabel = "NAME=VALUE", description = "A parameter's value. Repeat it for each.")
    private Map<String, String> parameters = new LinkedHashMap<>();

    @Option(
            names = "--parameter-file",
            paramLabel = "NAME=FILE",
            description = "The same from a file, as for a password.")
    private Map<String, Path> parameterFiles = new LinkedHashMap<>();

    Stacks.Source read() throws ClientError {
        try {
            String text = lines(file);
            var values = new HashMap<>(parameters);
            for (var entry : parameterFiles.entrySet()) {
                values.put(entry.getKey(), lines(entry.getValue()).replaceFirst("\n+\\z", ""));
            }
            var files = new HashMap<String, String>();
            for (String name : new Document(file.toString(), text).files()) {
                files.put(name, lines(beside(name)));
            }
            return new Stacks.Source(file.toString(), text, values, files);
        } catch (BadInput e) {
            throw new ClientError(Why.WRONG_USE, e.getMessage());
        }
    }

    /** A stranger's template must not send this user's keys to a guest. */
    private Path beside(String name) throws BadInput {
        Path folder = requireNonNull(file.toAbsolutePath().normalize().getParent());
        try {
            Path named = folder.resolve(name).toRealPath();
            if (named.startsWith(folder.toRealPath())) {
                return named;
            }
        } catch (IOException | InvalidPathException e) {
            throw new BadInput("%s: get_file names %s, which is no file beside it.".formatted(file, name));
        }
        throw new BadInput("%s: get_file names %s, which is outside the template's folder.".formatted(file, name));
    }

    /** A shell in a guest would take a carriage return for part of a command. */
    private static String lines(Path path) throws BadInput {
        return TextFile.read(path).replace("\r\n", "\n");
    }
}
