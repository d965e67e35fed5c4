package org.tiercel.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.core.stack.Guests;
import org.tiercel.core.stack.Stacks;
import org.tiercel.stacks.software.UserData;
import org.tiercel.stacks.template.Part;
import org.tiercel.stacks.template.TemplateReader;
import org.tiercel.web.GuestGateway;

/** The script in a guest's user data, under a real sh and curl, against the real gateway. */
class GuestAgentTest implements Guests {
    private static final String HOSTILE = "$(touch ran) `touch ran`; touch ran '\"\\ &=+%é\nEOF";

    @TempDir
    Path disk;

    private final List<String> calls = new CopyOnWriteArrayList<>();
    private final AtomicInteger reads = new AtomicInteger();
    private volatile Map<String, String> provided;
    private volatile String failure;

    private void boot(String start) throws Exception {
        Part server = TemplateReader.read(
                        "shop", new Stacks.Source("t.yaml", """
                heat_template_version: 2018-08-31
                parameters: {start: {type: string}, word: {type: string}}
                resources:
                  s:
                    type: OS::Nova::Server
                    properties: {image: i, flavor: f, user_data: "#!/bin/sh\\necho own >$TIERCEL_ROOT/own"}
                    metadata: {tiercel: {software: {
                      first: {start: x, provides: given},
                      second: {needs: given, provides: [echoed, passed], env: {word: {get_param: word}}, start: {get_param: start}}}}}
                """, Map.of("start", start, "word", HOSTILE), Map.of()))
                .template()
                .parts()
                .get(0);
        try (var gateway = GuestGateway.start(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), null, Duration.ofMillis(10), this)) {
            var pass = new UserData.Pass(URI.create("http://127.0.0.1:" + gateway.port()), "a~token", "B0");
            var shell = new ProcessBuilder(
                            "sh",
                            Files.writeString(
                                            disk.resolve("user-data"),
                                            UserData.script(server, pass).get(0).asText())
                                    .toString())
                    .inheritIO();
            shell.environment().put("TIERCEL_ROOT", disk.toString());
            assertThat(shell.start().waitFor()).isZero();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> calls.contains("first failed") && (provided != null || failure != null));
        }
    }

    @Test
    void valuesPassThroughAScriptAsData() throws Exception {
        boot("provide echoed \"$given$word\"\nprovide passed");

        assertThat(provided).isEqualTo(Map.of("echoed", HOSTILE + HOSTILE, "passed", ""));
        assertThat(calls).containsSubsequence("second join", "second running");
        assertThat(disk.resolve("own")).hasContent("own");
        assertThat(disk.resolve("var/lib/cloud/scripts/per-boot/tiercel-stack")).isExecutable();
        try (var files = Files.walk(disk)) {
            assertThat(files).noneMatch(file -> file.endsWith("ran"));
        }
    }

    @Test
    void aScriptEndsAtItsFirstFailureAndItsOutputIsSent() throws Exception {
        boot("echo no such table >&2\n(exit 3)\nprovide echoed");

        assertThat(failure).isEqualTo("its script exited with 3: no such table\n");
        assertThat(provided).isNull();
    }

    @Override
    public void join(String token, String component) {
        calls.add(component + (token.equals("a~token") ? " join" : " stranger"));
    }

    @Override
    public Optional<String> read(String token, String component, String value) {
        return Optional.of(HOSTILE).filter(unused -> reads.getAndIncrement() > 0);
    }

    @Override
    public void running(String token, String component) {
        calls.add(component + " running");
    }

    @Override
    public void done(String token, String component, Map<String, String> values) {
        provided = values;
    }

    @Override
    public void failed(String token, String component, String why, String output) {
        if (component.equals("second")) {
            failure = why + ": " + output;
        }
        calls.add(component + " failed");
    }
}
