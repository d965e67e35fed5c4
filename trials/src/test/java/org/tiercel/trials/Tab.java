package org.tiercel.trials;

import static org.assertj.core.api.Assertions.assertThat;

import com.deque.html.axecore.playwright.AxeBuilder;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.ColorScheme;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;

/** The console in Chromium. Closing it fails the test if a script threw, or anything was fetched from elsewhere. */
final class Tab implements AutoCloseable {
    private static final Path PICTURES = Tools.ROOT.resolve("trials/target/screenshots");

    final Page page;
    private final Playwright playwright;
    private final String url;
    private final List<String> faults = new CopyOnWriteArrayList<>();

    Tab(String url) throws IOException, InterruptedException {
        this.url = url;
        var chromium = new BrowserType.LaunchOptions().setExecutablePath(Path.of(Tools.find("chromium")));
        playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        page = playwright.chromium().launch(chromium).newPage(new Browser.NewPageOptions().setViewportSize(1360, 860));
        page.setDefaultTimeout((double) Demo.PATIENCE.toMillis());
        page.onPageError(faults::add);
        page.onDialog(dialog -> {
            faults.add("a script opened a dialog");
            dialog.dismiss();
        });
        page.onConsoleMessage(message -> {
            if (message.text().matches("(?s).*(Content Security Policy|Trusted).*")) {
                faults.add(message.text());
            }
        });
        page.onRequest(request -> {
            if (!request.url().matches(Pattern.quote(url) + "/(|console/.*|api/.*)")) {
                faults.add("it fetched " + request.url());
            }
        });
    }

    /** As a link from elsewhere would. */
    void open(String link) {
        page.navigate("about:blank");
        page.navigate(url + "/#/" + link);
    }

    /** Waits until it is shown. */
    Locator see(String selector, String text) {
        var found = page.locator(selector, new Page.LocatorOptions().setHasText(text))
                .first();
        found.waitFor();
        return found;
    }

    /** Tabs to it, and presses Enter. */
    void press(Locator target) {
        target.waitFor();
        for (int stops = 0; !Boolean.TRUE.equals(target.evaluate("it => it === document.activeElement")); stops++) {
            assertThat(stops).as("presses of Tab").isLessThan(200);
            page.keyboard().press("Tab");
        }
        page.keyboard().press("Enter");
    }

    /** Checks the view by day on a desk and by night on a phone, and leaves a picture of each. */
    void inspect(String name) {
        for (boolean phone : List.of(true, false)) {
            page.setViewportSize(phone ? 360 : 1360, phone ? 780 : 860);
            page.emulateMedia(
                    new Page.EmulateMediaOptions().setColorScheme(phone ? ColorScheme.DARK : ColorScheme.LIGHT));
            page.screenshot(
                    new Page.ScreenshotOptions().setPath(PICTURES.resolve(name + (phone ? "-phone.png" : ".png"))));
            assertThat(page.evaluate("document.documentElement.scrollWidth <= innerWidth"))
                    .as(name + " fits the screen")
                    .isEqualTo(true);
            assertThat(
                            page.evaluate(
                                    "[...document.querySelectorAll('.tabs a')].every(a => a.getBoundingClientRect().right <= innerWidth)"))
                    .as("every tab shows in " + name)
                    .isEqualTo(true);
            assertThat(page.locator("main img, dialog img").count())
                    .as("images in " + name)
                    .isZero();
            assertThat(page.locator("body").innerText()).doesNotContain("undefined", "[object", "NaN");
            var audit = new AxeBuilder(page)
                    .exclude(".squares")
                    .setLegacyMode(true)
                    .withTags(List.of("wcag2a", "wcag2aa"))
                    .analyze();
            assertThat(audit.isErrored()).isFalse();
            assertThat(audit.getViolations())
                    .as(name)
                    .map(rule -> rule.getId() + " " + rule.getNodes().get(0).getHtml())
                    .isEmpty();
        }
    }

    @Override
    public void close() {
        playwright.close();
        assertThat(faults).isEmpty();
    }
}
