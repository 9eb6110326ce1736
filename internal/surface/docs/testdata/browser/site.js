// Reads the site as a person would: node site.js BASE_URL PAGE...

import assert from "node:assert/strict";
import { chromium } from "playwright-core";

const [base, ...names] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
try {
  const context = await browser.newContext({ colorScheme: "light", permissions: ["clipboard-read", "clipboard-write"] });
  const page = await context.newPage();
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));

  // Search, with the keyboard alone.
  await page.goto(base);
  await page.keyboard.press("Tab");
  assert.equal(await page.locator(":focus").textContent(), "Skip to the content");
  await page.keyboard.press("/");
  await page.keyboard.type("record_decision");
  await page.getByRole("option", { name: /^Create decision/, selected: true }).waitFor();
  await page.keyboard.press("Enter");
  await page.waitForURL("**/reference/decisions.html#create-decision");
  await page.keyboard.press("Control+k");
  await page.keyboard.type("<b>zzzz");
  await page.getByText("Nothing matches").waitFor();

  // The cross at the end of the search box empties it.
  const box = page.getByRole("combobox");
  const cross = await box.evaluate((input) => {
    const { width, height } = input.getBoundingClientRect();
    return { x: width - parseFloat(getComputedStyle(input).paddingRight) - 7, y: height / 2 };
  });
  await box.click({ position: cross });
  assert.equal(await box.inputValue(), "");
  await page.keyboard.press("Escape");

  // On a wide screen the sidebar's links lead to pages and to sections.
  const sidebar = page.getByRole("navigation");
  await sidebar.getByRole("link", { name: "Error codes" }).click();
  await page.waitForURL("**/reference/errors.html");
  await sidebar.getByRole("link", { name: "Decisions", exact: true }).click();
  await sidebar.getByRole("link", { name: "Create decision" }).click();
  await page.waitForURL("**/reference/decisions.html#create-decision");

  // Both forms stand side by side, and a copy is the command as written.
  const forms = page.locator("section:has(#create-decision) .form");
  const [rest, mcp] = [await forms.first().boundingBox(), await forms.last().boundingBox()];
  assert(rest.y === mcp.y && rest.x < mcp.x);
  await forms.first().getByRole("button", { name: "Copy" }).first().click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^curl \S+\/decisions \\\n.*\}'$/s);

  // The theme lasts from page to page.
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.getByRole("button", { name: /light and dark/ }).click();
  await page.goto(base);
  assert.notEqual(await background(), light);

  // On a phone the menu works, and no page scrolls sideways.
  await page.setViewportSize({ width: 360, height: 740 });
  await page.getByRole("button", { name: "Menu" }).click();
  await page.getByRole("navigation").getByRole("link", { name: "Error codes" }).click();
  await page.waitForURL("**/reference/errors.html");
  for (const name of names) {
    await page.goto(base + name);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, name);
  }
  assert.deepEqual(complaints, []);
} finally {
  await browser.close();
}
