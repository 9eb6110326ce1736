// What every NAME.suite.mjs uses: signed-in pages on a sample studio that browser_test.go has started for that file.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import { chromium, firefox } from "playwright-core";

export const { STUDIO_URL: origin, STUDIO_KEY: key, STUDIO_PASSWORD: password } = process.env;
export const inFirefox = process.env.TEST_BROWSER === "firefox-esr";
export const emails = { owner: "owner@localhost", editor: "new-editor@example.com", viewer: "new-viewer@example.com" };

// Firefox must reach nothing but the studio, which is at a numeric address.
const offline = {
  "network.dns.disabled": true, "network.captive-portal-service.enabled": false, "network.connectivity-service.enabled": false,
  "network.trr.mode": 5, "dom.push.connection.enabled": false, "browser.region.network.url": "", "browser.safebrowsing.update.enabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1", "media.gmp-manager.updateEnabled": false, "extensions.systemAddon.update.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false, "datareporting.healthreport.uploadEnabled": false, "datareporting.usage.uploadEnabled": false,
};

let launched;
const launch = () => (launched ??= inFirefox
  ? firefox.launch({
    channel: "moz-firefox", executablePath: process.env.FIREFOX, firefoxUserPrefs: offline, env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
  })
  : chromium.launch({ executablePath: process.env.CHROMIUM, ignoreDefaultArgs: ["--disable-back-forward-cache"] }));
after(async () => (await launched)?.close());

/** Calls REST as an agent would, and gives the answer's JSON. */
export async function api(method, path, body) {
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
  const answer = await fetch(`${origin}/api/v1${path}`, { method, headers, body: body && JSON.stringify(body) });
  const text = await answer.text();
  assert.ok(answer.ok, `${method} ${path}: ${text}`);
  return text && JSON.parse(text);
}

const sessions = {};

async function signIn(page, role) {
  if (sessions[role]) return page.context().addCookies(sessions[role]);
  await page.goto(`${origin}/login?next=/password`);
  await page.locator("[name=email]").fill(emails[role]);
  await page.locator("[name=password]").fill(password);
  await page.keyboard.press("Enter");
  await page.waitForURL(`${origin}/password`);
  sessions[role] = await page.context().cookies();
}

async function watch(page, complaints) {
  page.setDefaultTimeout(Number(process.env.PATIENCE ?? 60) * 1000); // only keeps a broken test from hanging
  // A refusal's status is no fault of the page.
  page.on("console", (message) => message.type() === "error" && !message.text().startsWith("Failed to load resource") && complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.stack || error.message));
  page.on("response", (answer) => answer.url().includes("/assets/") && answer.status() >= 400 && complaints.push(`${answer.url()} is missing`));
  page.on("request", (request) => /^http/.test(request.url()) && !request.url().startsWith(origin) && complaints.push(`fetched ${request.url()}`));
  await page.addInitScript(() => addEventListener("securitypolicyviolation", (event) => console.error(`the content policy refused ${event.violatedDirective}`)));
}

/**
 * A test in Chromium, and with {firefox: true} in Firefox too. Its body gets open(path, {phone, language, theme, as}), which gives a page.
 * "as" is owner, editor, viewer or null. The test fails on any script error or breach of the content policy.
 * With {abortsWrites: true}, htmx's reports of a lost connection do not count.
 */
export function scenario(name, options, body) {
  if (!body) return scenario(name, {}, options);
  if ((inFirefox && !options.firefox) || !name.includes(process.env.ONLY ?? "")) return;
  test(name, async () => {
    const browser = await launch();
    const contexts = [], complaints = [];
    const open = async (path, { phone = false, language = "en", theme = "light", as = "owner" } = {}) => {
      const viewport = phone ? { width: 390, height: 844 } : { width: 1280, height: 800 };
      // Stock Firefox cannot be told a theme, or to take touches.
      const device = inFirefox
        ? { colorScheme: null, reducedMotion: null, forcedColors: null, contrast: null }
        : { colorScheme: theme, hasTouch: phone, isMobile: phone };
      const context = await browser.newContext({ baseURL: origin, viewport, locale: language, ...device });
      contexts.push(context);
      const page = await context.newPage();
      await watch(page, complaints);
      if (as) await signIn(page, as);
      await page.goto(path);
      return page;
    };
    try {
      await body(open);
    } catch (error) {
      if (complaints.length > 0) console.error(complaints);
      for (const page of contexts.at(-1)?.pages() ?? []) await screenshot(page, "failed");
      throw error;
    } finally {
      for (const context of contexts) await context.close();
    }
    assert.deepEqual(complaints.filter((text) => !(options.abortsWrites && /^htmx:(afterRequest|sendError)/.test(text))), []);
  });
}

export async function keys(page, ...pressed) {
  for (const key of pressed) await page.keyboard.press(key);
}

/** Types words into the palette, and presses Enter at once. */
export async function command(page, words) {
  await page.keyboard.press("Control+k");
  await page.keyboard.type(words);
  await page.keyboard.press("Enter");
}

/** Waits for the notice of a write, or for its refusal. */
export const notice = (page, text) => page.locator("#notices").getByText(text).waitFor();

/** Fails on what axe-core finds serious or critical, in both themes. */
export async function accessible(page) {
  if (inFirefox) return;
  await page.evaluate(axe.source);
  const own = await page.evaluate(() => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"));
  for (const colorScheme of [own === "dark" ? "light" : "dark", own]) {
    await page.emulateMedia({ colorScheme });
    // Only contrast depends on the theme.
    const options = { preload: false, resultTypes: ["violations"], ...(colorScheme !== own && { runOnly: ["color-contrast", "link-in-text-block"] }) };
    const { violations } = await page.evaluate((asked) => window.axe.run(asked), options);
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    const found = serious.flatMap(({ id, nodes }) => nodes.slice(0, 3).map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
    assert.deepEqual(found, [], `${page.url()} in the ${colorScheme} theme:\n${found.join("\n")}`);
  }
}

/** Saves NAME.png in the folder that SCREENSHOTS names, if it names one. In Firefox, taking one would breach the content policy. */
export async function screenshot(page, name, options = {}) {
  if (process.env.SCREENSHOTS && !inFirefox) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, caret: "initial", ...options });
}
