package org.tiercel.stacks.software;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.stacks.template.Component;
import org.tiercel.stacks.template.Deferred;
import org.tiercel.stacks.template.Functions;
import org.tiercel.stacks.template.Part;

/**
 * Wraps a server's components into its user data. The result is a list of pieces, since some may wait for resources.
 * Whatever comes from the template stands between two lines of a boundary that no stranger can know.
 */
public final class UserData {
    private static final String AGENT = agent();

    /** In the JSON of a text that begins so, or of a function that has such a text. */
    private static final Pattern MIME = Pattern.compile("(?i)(?<!\\\\)\"(Content-Type: *multipart|MIME-Version:)");

    private final List<JsonNode> pieces = new ArrayList<>();
    private final String boundary;

    /** @param boundary letters and digits */
    public record Pass(URI gateway, String token, String boundary) {}

    private UserData(Pass pass) {
        boundary = "TIERCEL" + pass.boundary();
    }

    /** Gives a piece its value, or leaves it for Heat. */
    public interface Resolver {
        JsonNode resolve(JsonNode piece) throws BadInput;
    }

    /** MIME, as cloud-init reads it. The server's own user data comes first. */
    public static List<JsonNode> multipart(Part server, Pass pass, Resolver resolver) throws BadInput {
        var data = new UserData(pass);
        data.add("Content-Type: multipart/mixed; boundary=\"part" + data.boundary + "\"\nMIME-Version: 1.0\n");
        JsonNode own = server.properties().get("user_data");
        if (own != null && MIME.matcher(own.toString()).find()) {
            data.add("\n--part" + data.boundary + "\n");
            data.add(resolver.resolve(own));
        } else if (own != null) {
            // cloud-init tells the type of plain text by its first line.
            data.attach("text/plain", "own", List.of(own), resolver);
        }
        var script = new UserData(pass);
        script.install(server, pass, null);
        data.attach("text/x-shellscript", "zz-tiercel", script.pieces, resolver);
        data.add("\n--part" + data.boundary + "--\n");
        return data.pieces;
    }

    /** One script, for a server whose user data Heat runs as a program. */
    public static List<JsonNode> script(Part server, Pass pass) {
        var data = new UserData(pass);
        data.install(server, pass, server.properties().get("user_data"));
        return data.pieces;
    }

    /** cloud-init garbles whatever in a part is not ASCII. */
    private void attach(String type, String name, List<JsonNode> content, Resolver resolver) throws BadInput {
        var resolved = new ArrayList<JsonNode>();
        for (JsonNode piece : content) {
            resolved.add(resolver.resolve(piece));
        }
        add("\n--part%s\nContent-Type: %s; charset=\"utf-8\"\nContent-Disposition: attachment; filename=\"%s\"\n"
                .formatted(boundary, type, name));
        String text = resolved.stream().map(Functions::text).collect(Collectors.joining());
        if (text.chars().allMatch(character -> character < 128)) {
            add("\n");
            resolved.forEach(this::add);
        } else if (resolved.stream().allMatch(Deferred::isKnown)) {
            add("Content-Transfer-Encoding: base64\n\n"
                    + Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(text.getBytes(UTF_8)));
        } else {
            throw new BadInput("for Heat, user data or software that refers to other resources must be plain ASCII.");
        }
    }

    private void install(Part server, Pass pass, @Nullable JsonNode own) {
        add("""
                #!/bin/sh
                set -e
                umask 077
                home=${TIERCEL_ROOT:-}/var/lib/tiercel-stack
                boot=${TIERCEL_ROOT:-}/var/lib/cloud/scripts/per-boot
                rm -rf "$home"
                (umask 022; mkdir -p "$boot")
                mkdir -p "$home/bin"
                cd "$home"
                cat "${TIERCEL_ROOT:-}/var/lib/cloud/data/instance-id" >instance-id 2>/dev/null || true
                """);
        file("gateway", text(pass.gateway().toString()));
        file("token", text("header = \"Authorization: Bearer " + pass.token() + "\""));
        file(
                "bin/provide",
                text("#!/bin/sh\nprintf %s \"${2-}\" >\"$TIERCEL_PROVIDED/${1:?usage: provide NAME [VALUE]}\""));
        file("\"$boot/tiercel-stack\"", text(AGENT));
        for (Component component : server.components()) {
            String folder = "components/" + component.name();
            add("mkdir -p " + folder + "/env\n: >" + folder + "/needs\n");
            component.needs().keySet().forEach(value -> add("echo " + value + " >>" + folder + "/needs\n"));
            component.env().forEachEntry((name, value) -> file(folder + "/env/" + name, value));
            file(folder + "/script", component.start());
            add("{ head -n 1 %1$s/script | grep -q '^#!' || echo '#!/bin/sh -e'; cat %1$s/script; } >%1$s/start\n"
                    .formatted(folder));
        }
        add("chmod +x bin/provide components/*/start \"$boot/tiercel-stack\"\n");
        if (own != null) {
            file("own", own);
            add("chmod +x own\n(umask 022; ./own) || true\n");
        }
        add("exec \"$boot/tiercel-stack\"\n");
    }

    private void file(String path, JsonNode content) {
        add("cat >" + path + " <<'" + boundary + "'\n");
        add(content);
        add("\n" + boundary + "\n");
    }

    private void add(String text) {
        add(text(text));
    }

    private void add(JsonNode piece) {
        if (!Deferred.isKnown(piece)) {
            pieces.add(piece);
        } else if (!pieces.isEmpty() && pieces.get(pieces.size() - 1).isTextual()) {
            pieces.add(text(pieces.remove(pieces.size() - 1).asText() + Functions.text(piece)));
        } else {
            pieces.add(text(Functions.text(piece)));
        }
    }

    private static JsonNode text(String text) {
        return TextNode.valueOf(text);
    }

    private static String agent() {
        try (var file = requireNonNull(UserData.class.getResourceAsStream("agent.sh"))) {
            return new String(file.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
