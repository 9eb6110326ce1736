// Keys that are quicker than the server. An Enter acts on the words that it was pressed on, or not at all.
import assert from "node:assert/strict";
import { api, command, origin, scenario } from "./harness.mjs";

const palette = "**/palette?*", options = "**/options/**";

/** Keeps the server's answers back. The function that this gives lets them through in order, and gives the page time to act on each. */
async function hold(page, address) {
  let held = [];
  await page.route(address, (route) => (held ? held.push(route) : route.continue()));
  return async () => {
    while (held.length > 0) {
      await held.shift().continue();
      await page.waitForTimeout(500); // long enough for a write that must not come
    }
    held = undefined;
  };
}

const newTask = () => api("POST", "/tasks", { title: "Shorten the outro" });
const assertUnchanged = async (task) => assert.equal((await api("GET", `/tasks/${task.id}`)).version, task.version);

for (const [language, words, status] of [["en", "change stat", "In progress"], ["ru", "изменить стат", "В работе"]]) {
  scenario(`the page's own command does not wait for the server: ${words}`, async (open) => {
    const task = await newTask();
    const page = await open("/tasks", { language });
    await hold(page, palette);
    await page.keyboard.press("j");
    await command(page, words);
    await page.keyboard.press("2");
    await page.locator(`#task-${task.id}`).getByText(status).waitFor();
  });
}

scenario("a waiting Enter in the palette runs what its words lead to, wherever the pointer goes", async (open) => {
  const task = await newTask();
  const page = await open(`/tasks/${task.id}`);
  const release = await hold(page, palette);
  await command(page, "do");
  await page.mouse.move(0, 0);
  await page.getByRole("option", { name: "Mark as done" }).hover();
  await release();
  await page.waitForURL("**/docs/");
  await assertUnchanged(task);
});

const changesOfMind = {
  "more typing": (page) => page.keyboard.type("n"),
  "opening it anew": async (page, opener) => {
    await page.keyboard.press("Escape");
    await page.keyboard.press("Escape"); // the first only empties a search box
    await page.getByRole("dialog").waitFor({ state: "hidden" });
    await page.keyboard.press(opener);
  },
};

for (const [name, changeMind] of Object.entries(changesOfMind)) {
  scenario(`a waiting Enter in the palette is called off by ${name}`, async (open) => {
    const task = await newTask();
    const page = await open(`/tasks/${task.id}`);
    const release = await hold(page, palette);
    await command(page, "do");
    await changeMind(page, "Control+k");
    await release();
    assert.ok(await page.getByRole("dialog", { name: "Commands" }).isVisible());
    assert.equal(page.url(), `${origin}/tasks/${task.id}`);
    await assertUnchanged(task);
  });

  scenario(`a waiting Enter in a field's menu is called off by ${name}`, async (open) => {
    const task = await newTask();
    const page = await open(`/tasks/${task.id}`);
    const menu = page.getByRole("dialog", { name: "Product", exact: true });
    await page.keyboard.press("o");
    await menu.locator("[data-found] button").first().waitFor();
    const release = await hold(page, options);
    await page.keyboard.type("u\n");
    await changeMind(page, "o");
    await release();
    assert.ok(await menu.isVisible());
    await assertUnchanged(task);
  });
}

scenario("Enter in a field's menu takes nothing from an earlier search when this one fails", async (open) => {
  const task = await newTask();
  const page = await open(`/tasks/${task.id}`);
  const menu = page.getByRole("dialog", { name: "Product", exact: true });
  await page.keyboard.press("o");
  await menu.locator("[data-found] button").first().waitFor();
  await page.route(options, (route) => route.abort());
  await page.keyboard.type("water\n");
  await page.waitForTimeout(500); // long enough for a write that must not come
  await menu.getByText("The search failed").waitFor();
  await assertUnchanged(task);
});

scenario("Enter in a form's search box picks nothing that other words found", async (open) => {
  // More than a form offers at once, so that it has a search box.
  for (let i = 0; i < 60; i++) await api("POST", "/sprints", { name: `Week ${i}`, productId: 1 });
  const page = await open("/new/task");
  const search = page.getByLabel("Find: Sprint"), sprint = page.locator("[name=sprint_id]");
  const release = await hold(page, options);
  await search.fill("week-4");
  await page.keyboard.type("\n1");
  await release();
  await sprint.getByRole("option", { name: "Week 41" }).waitFor();
  assert.deepEqual([await sprint.inputValue(), await search.inputValue()], ["", "week-41"]);

  await page.route(options, (route) => route.abort());
  await search.fill("week-7");
  await search.press("Enter");
  await page.locator("[name=sprint_id]:focus").waitFor();
  assert.deepEqual([await sprint.inputValue(), await search.inputValue()], ["", "week-7"]);
});
