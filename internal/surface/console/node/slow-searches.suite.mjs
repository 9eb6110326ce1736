// Keys that are quicker than a search act on what its words find, or not at all.
import assert from "node:assert/strict";
import { api, command, keys, notice, origin, scenario } from "./harness.mjs";
import { hold, newTask, reread } from "./slow.mjs";

const palette = "/palette", options = "/options/";

// More than a form offers at once, so that it has a search box.
for (let i = 0; i < 60; i++) await api("POST", "/sprints", { name: `Week ${i}`, productId: 1 });

const assertUnchanged = async (task) => assert.equal((await reread(task)).version, task.version);

async function openProducts(page) {
  const menu = page.getByRole("dialog", { name: "Product", exact: true });
  await page.keyboard.press("o");
  await menu.locator("[data-found] button").first().waitFor();
  return menu;
}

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
    await page.mouse.click(700, 3); // Escape would first empty a search box, which is typing too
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
    const menu = await openProducts(page);
    const release = await hold(page, options);
    await page.keyboard.type("u\n");
    await changeMind(page, "o");
    await release();
    assert.ok(await menu.isVisible());
    await assertUnchanged(task);
  });
}

scenario("Enter in the palette runs nothing that a failed answer left first, until that is in view", async (open) => {
  const task = await newTask();
  const page = await open(`/tasks/${task.id}`);
  const release = await hold(page, palette, "abort");
  await command(page, "do");
  await release();
  await page.getByText("some results are missing").waitFor();
  await assertUnchanged(task);
  await page.keyboard.press("Enter");
  await notice(page, "Task updated");
});

scenario("Enter in a field's menu neither takes an earlier search's choice nor empties the field when its search fails", async (open) => {
  const task = await newTask({ productId: 1 });
  const page = await open(`/tasks/${task.id}`);
  const menu = await openProducts(page);
  const release = await hold(page, options, "abort");
  await page.keyboard.type("n\n");
  await release();
  await menu.getByText("The search failed").waitFor();
  await assertUnchanged(task);
});

scenario("arrows in a field's menu go through what the typed words find", async (open) => {
  const task = await newTask();
  for (const name of ["Zither One", "Zither Two"]) await api("POST", "/products", { name, directionId: 1 });
  const page = await open(`/tasks/${task.id}`);
  await openProducts(page);
  const release = await hold(page, options);
  await page.keyboard.insertText("zither");
  await keys(page, "ArrowDown", "ArrowDown", "Enter");
  await release();
  await notice(page, "Task updated");
  assert.equal((await reread(task)).productSlug, "zither-two");
});

scenario("Enter in a form's search box picks nothing that other words found", async (open) => {
  const page = await open("/new/task");
  const search = page.getByLabel("Find: Sprint"), sprint = page.locator("[name=sprint_id]");
  const release = await hold(page, options);
  await search.fill("week-4");
  await page.keyboard.type("\n1");
  await release();
  await sprint.getByRole("option", { name: "Week 41" }).waitFor();
  assert.deepEqual([await sprint.inputValue(), await search.inputValue()], ["", "week-41"]);

  const fail = await hold(page, options, "abort");
  await search.fill("week-7");
  await search.press("Enter");
  await fail();
  await page.getByText("The search failed").waitFor();
  await page.locator("[name=sprint_id]:focus").waitFor();
  assert.deepEqual([await sprint.inputValue(), await search.inputValue()], ["", "week-7"]);
});

scenario("a waiting Enter in a form's search box leaves the focus where the person has taken it", async (open) => {
  const page = await open("/new/task");
  const release = await hold(page, options);
  await page.getByLabel("Find: Sprint").fill("week-41");
  await page.keyboard.press("Enter");
  await page.locator("[name=title]").fill("Fix the ");
  await release();
  await page.locator("[name=sprint_id] option:checked", { hasText: "Week 41" }).waitFor({ state: "attached" });
  await page.keyboard.type("widget");
  assert.equal(await page.locator("[name=title]").inputValue(), "Fix the widget");
});
