package org.tiercel.trials;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.WaitForSelectorState;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console, on the demo. */
class ConsoleTest {
    private static final String NAME = "<img src=x onerror=alert(1)>";
    private static final String OPERATOR = "an-operators-own-token";
    private static final String VIEWER = "a-viewers-very-own-token";

    @TempDir
    Path folder;

    @Test
    void followsAFaultToItsResolutionAndKeepsItsNameText() throws Exception {
        Files.writeString(folder.resolve("operator"), OPERATOR);
        Files.writeString(folder.resolve("viewer"), VIEWER);
        Files.writeString(folder.resolve("demo.yaml"), """
                http:
                  tokens:
                    - {name: on-call, role: operator, token-file: operator}
                    - {name: wall, role: viewer, token-file: viewer}
                """);
        try (var demo = Demo.start(folder, "--repairs", "propose", "--name", NAME, "--config", "demo.yaml");
                var tab = new Tab(demo.url())) {
            tab.open("");
            signIn(tab, "not-a-token");
            tab.see("[role=alert]", "not accepted");
            tab.inspect("sign-in");
            signIn(tab, VIEWER);
            tab.see(".incident", NAME).getByText("Only an operator").waitFor();
            assertThat(tab.page.locator("main button").count()).isZero();
            tab.press(tab.see("button", "Sign out"));
            signIn(tab, OPERATOR);

            lookAround(tab);
            approveByKeyboard(tab);
            steer(tab);
            setAPrice(tab);

            demo.signal("STOP");
            try {
                tab.see("#notices", "The connection to Tiercel is lost");
            } finally {
                demo.signal("CONT");
            }
            tab.see(".pulse", "Live");
        }
    }

    private static void signIn(Tab tab, String token) {
        tab.page.getByLabel("Token").fill(token);
        tab.page.keyboard().press("Enter");
    }

    private static void lookAround(Tab tab) {
        var incident = tab.see(".incident", NAME);
        incident.getByText("web-shop").waitFor();
        tab.press(incident.locator("h2 a"));
        tab.see("h1", NAME + " is stuck");
        tab.see(".calls", "os-stop");
        tab.inspect("finding");
        tab.see("main a", "req-").click();
        tab.see("h1", "Stop " + NAME);
        tab.see(".halted", "nova-compute");
        tab.inspect("request");

        tab.page.keyboard().press("/");
        tab.page.keyboard().type("onerror=\n");
        tab.see("h1", "Results");
        tab.see("td", NAME);
        tab.inspect("search");
        for (String view : List.of("requests", "repairs", "history", "hosts/compute-1")) {
            tab.open(view);
            tab.see("main", NAME);
            tab.inspect(view.replaceFirst("s/.*", ""));
        }

        tab.open("");
        var crash = tab.see(".incident", "nova-compute on compute-4 is down");
        for (String part : List.of("batch-1 is stuck", "batch-2 is stuck", "analytics", "build-farm")) {
            crash.getByText(part).waitFor();
        }
        assertThat(tab.page.locator(".incident h2").allInnerTexts()).noneMatch(title -> title.contains("batch"));
        tab.inspect("now");
        tab.open("hosts");
        tab.see(".tile.bad", "compute-4");
        tab.inspect("hosts");
    }

    private static void approveByKeyboard(Tab tab) {
        tab.open("");
        var incident = tab.see(".incident", NAME);
        tab.press(incident.getByText("Approve…"));
        tab.see("dialog .calls", "os-stop");
        tab.inspect("approve");
        tab.page.keyboard().press("Enter");
        tab.page
                .locator("dialog:not([open])")
                .waitFor(new Locator.WaitForOptions().setState(WaitForSelectorState.ATTACHED));
        assertThat(tab.page.evaluate(
                        "fetch('/api/v1/trail').then(answer => answer.json()).then(page => page.items.length)"))
                .as("what a stray Enter did")
                .isEqualTo(0);

        tab.press(incident.getByText("Approve…"));
        tab.press(tab.see("dialog[open] button", "Approve"));
        tab.see("aside a", NAME).click();
        tab.see(".heading", "resolved");
        tab.see("article", "verified").locator("h3 a").click();
        tab.see("tr", "on-call");
        tab.inspect("repair");
    }

    private static void steer(Tab tab) {
        tab.open("repairs");
        var proposal = tab.see("article", "web-3");
        proposal.getByText("Approve…").click();
        tab.see("dialog[open]", "This DELETES");
        tab.page.keyboard().press("Escape");
        proposal.getByText("Reject…").click();
        tab.see("dialog[open] button", "Reject").click();
        tab.see("tr", "rejected");

        tab.see("button", "Pause repairs…").click();
        tab.see("dialog[open] button", "Pause").click();
        tab.see("#notices button", "Resume…").click();
        tab.see("dialog[open] button", "Resume").click();
        tab.see("button", "Pause repairs…");

        tab.open("hosts/storage-1");
        tab.see("button", "Silence…").click();
        tab.page.getByLabel("Reason").fill(NAME);
        tab.see("dialog[open] button", "Silence").click();
        tab.see("tr", NAME).getByText("End…").click();
        tab.see("dialog[open] button", "End the silence").click();

        tab.see(".tabs a", "Trail").click();
        tab.see("tr", "end-silence");
        assertThat(tab.page.locator("td[data-label=Action]").allInnerTexts())
                .map(text -> text.split("\\s", -1)[0])
                .containsExactly("end-silence", "silence", "resume", "pause", "reject", "approve");
        tab.inspect("trail");
    }

    private static void setAPrice(Tab tab) {
        tab.see(".tabs a", "Spot").click();
        tab.see("tr", "render-1");
        tab.see("button", "Set…").click();
        tab.page.getByLabel("Price, from").fill("0.8");
        tab.page.keyboard().press("Enter");
        tab.see("dialog [role=alert]", "must be from 0.076 to 0.084");
        tab.page.getByLabel("Price, from").fill("0.08");
        tab.page.keyboard().press("Enter");
        tab.see("tr", "66.7%").getByText("capped").waitFor();
        tab.inspect("spot");
    }
}
