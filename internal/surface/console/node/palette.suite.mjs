// The command palette, and pages that follow others' changes.
import assert from "node:assert/strict";
import { accessible, api, command, notice, scenario, screenshot } from "./harness.mjs";

scenario("the palette goes, finds, acts and creates", { firefox: true }, async (open) => {
  const task = await api("POST", "/tasks", { title: "Polish the marimba sound" });
  const page = await open("/workload");
  await command(page, "board tas");
  await page.waitForURL("**/board/tasks");
  await command(page, "marimba");
  await page.waitForURL(`**/tasks/${task.id}`);
  await command(page, "mark as");
  await notice(page, "Task updated");
  await command(page, "change prio");
  await page.keyboard.press("4");
  await page.locator(".facts").getByText("Critical").waitFor();

  await page.keyboard.press("Control+k");
  await page.getByRole("option", { name: "Dashboard" }).waitFor();
  await page.keyboard.press("ArrowDown");
  const active = await page.getByRole("combobox", { name: "Command or record" }).getAttribute("aria-activedescendant");
  assert.equal(await page.getByRole("option", { selected: true }).getAttribute("id"), active);
  await accessible(page);
  await screenshot(page, "palette");
  await page.keyboard.press("Escape");
  await command(page, "new spr");
  await page.waitForURL("**/new/sprint");
});

scenario("the palette changes the row that has the focus", { firefox: true }, async (open) => {
  const task = await api("POST", "/tasks", { title: "Trim the intro" });
  const page = await open("/tasks");
  await page.keyboard.press("j");
  await command(page, "change stat");
  await page.keyboard.press("2");
  await page.locator(`#task-${task.id}`).getByText("In progress").waitFor();
  await page.locator(`#task-${task.id} a:focus`).waitFor();
});

scenario("the palette opens on a Russian layout, and by touch", async (open) => {
  const page = await open("/workload", { phone: true, language: "ru" });
  const device = await page.context().newCDPSession(page);
  await device.send("Input.dispatchKeyEvent", { type: "keyDown", key: "л", code: "KeyK", modifiers: 2 });
  await page.getByRole("dialog", { name: "Команды" }).getByRole("button", { name: "Закрыть" }).tap();
  await page.locator(".bar [data-palette]").tap();
  await page.keyboard.insertText("зада");
  await page.getByRole("option", { name: "Новая задача" }).waitFor();
  await screenshot(page, "palette-phone");
  await page.getByRole("option", { name: "Мои задачи" }).tap();
  await page.waitForURL("**/my-work");
});

/** Runs work, and waits until the page has heard of it. */
async function heard(page, work) {
  const before = await page.evaluate(() => window.positions.at(-1));
  await work();
  await page.waitForFunction((old) => window.positions.at(-1) !== old, before);
}

/** Opens a page whose streams and positions the test can see. */
async function openWatched(open, path) {
  const page = await open("/password");
  await page.addInitScript(() => {
    Object.assign(window, { streams: [], positions: [] });
    window.EventSource = class extends EventSource {
      constructor(url) {
        super(url);
        window.streams.push(this);
        this.addEventListener("message", ({ data }) => window.positions.push(data));
      }
    };
  });
  await page.goto(path);
  await page.waitForFunction(() => window.positions.length > 0);
  return page;
}

scenario("a list follows an agent, but not under a menu, and keeps what is typed", { firefox: true }, async (open) => {
  const task = await api("POST", "/tasks", { title: "Count the reviews" });
  const page = await openWatched(open, "/tasks");
  await page.locator("#add-title").fill("half a thou");
  await api("POST", "/tasks", { title: "Made by an agent" });
  await page.getByRole("link", { name: "Made by an agent" }).waitFor();
  await page.keyboard.type("ght");
  assert.equal(await page.locator("#add-title").inputValue(), "half a thought");

  await page.locator(`#task-${task.id} [data-opens=set-task-priority]`).click();
  await heard(page, () => api("PATCH", `/tasks/${task.id}`, { title: "Answer the reviews" }));
  await page.waitForTimeout(2000); // long enough for a redraw that must not come
  assert.equal(await page.getByRole("link", { name: "Count the reviews" }).count(), 1);
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Answer the reviews" }).waitFor();
});

scenario("a hidden tab has no stream, and catches up in one request", async (open) => {
  const page = await openWatched(open, "/board/tasks");
  const setHidden = (value) => page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, value);
  let redraws = 0;
  page.on("request", (request) => request.url().endsWith("/board/tasks") && redraws++);
  await setHidden(true);
  assert.ok(await page.evaluate(() => window.streams.every((stream) => stream.readyState === stream.CLOSED)));
  for (let i = 0; i < 20; i++) await api("POST", "/tasks", { title: `Imported ${i}` });
  await setHidden(false);
  await page.getByRole("link", { name: "Imported 19", exact: true }).waitFor();
  assert.equal(redraws, 1);
});

scenario("a drag is not disturbed, and does not overwrite what it had not seen", async (open) => {
  const task = await api("POST", "/tasks", { title: "Held in the air" });
  const page = await openWatched(open, "/board/tasks");
  await page.locator(`#task-${task.id} .lead > a`).hover();
  await page.mouse.down();
  const { x, y } = await page.locator("#cards-blocked").boundingBox();
  await page.mouse.move(x + 50, y + 20, { steps: 8 });
  await heard(page, () => api("PATCH", `/tasks/${task.id}`, { status: "done" }));
  await page.locator("#cards-blocked .sortable-ghost").waitFor();
  await page.mouse.up();
  await notice(page, "someone else edited this");
  await page.locator(`#cards-done #task-${task.id}`).waitFor();
});
