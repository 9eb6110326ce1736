// Keys that are quicker than the server do what they would have done after its answer, or nothing.
import assert from "node:assert/strict";
import { api, command, keys, notice, origin, scenario } from "./harness.mjs";

const palette = "/palette", options = "/options/", writes = "/tasks/set";

/**
 * Keeps back the page's requests whose address starts with a path. The function that this gives lets them through, or aborts them,
 * in order, and gives the page time to act on each.
 */
async function hold(page, path, outcome = "fallback") {
  let held = [];
  const isHeld = (url) => url.href.startsWith(origin + path);
  await page.route(isHeld, (route) => (held ? held.push(route) : route[outcome]()));
  // Requests that start straight after the first route is set can slip past it.
  await page.evaluate(() => fetch("/healthz"));
  return async () => {
    while (held.length > 0) {
      await held.shift()[outcome]();
      await page.waitForTimeout(500); // long enough for a write that must not come
    }
    held = undefined;
  };
}

// More than a form offers at once, so that it has a search box.
for (let i = 0; i < 60; i++) await api("POST", "/sprints", { name: `Week ${i}`, productId: 1 });

const newTask = (fields) => api("POST", "/tasks", { title: "Shorten the outro", ...fields });
const reread = (task) => api("GET", `/tasks/${task.id}`);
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

/** Presses keys while the server answers no write, then lets the answers through and waits for the last. */
const pressAhead = (page, ...pressed) => ahead(page, () => keys(page, ...pressed));

async function ahead(page, work) {
  const release = await hold(page, writes);
  await work();
  await release();
  await page.evaluate(async () => {
    const { writeInTurn } = await import(document.querySelector("script[src$='/inplace.js']").src);
    await writeInTurn(() => undefined);
  });
}

const quickChanges = [
  { name: "a correction", path: "/tasks", pressed: ["p", "4", "p", "2"], want: ["open", "normal"] },
  { name: "two fields and a tick", path: "/tasks", pressed: ["s", "2", "p", "4", "e"], want: ["done", "critical"] },
  { name: "a row that leaves the list", path: "/tasks?status=open", pressed: ["s", "2", "p", "4", "p", "1"], want: ["in-progress", "low"] },
  { name: "moves on a board", path: "/board/tasks", pressed: ["Shift+ArrowRight", "Shift+ArrowRight", "p", "4"], want: ["blocked", "critical"] },
  { name: "moves and a tick", path: "/board/tasks", pressed: ["Shift+ArrowRight", "Shift+ArrowRight", "e"], want: ["done", "normal"] },
  { name: "moves and Undo", path: "/board/tasks", pressed: ["Shift+ArrowRight", "Shift+ArrowRight", "u"], want: ["in-progress", "normal"] },
  { name: "two ticks", path: "/tasks", pressed: ["e", "e"], want: ["open", "normal"] },
  { name: "one value twice and Undo", path: "/tasks", pressed: ["p", "4", "p", "4", "u"], want: ["open", "normal"] },
];
for (const { name, path, pressed, want } of quickChanges) {
  scenario(`quick changes to one record all land: ${name}`, async (open) => {
    const task = await newTask();
    const page = await open(path);
    await page.locator(`#task-${task.id} .lead > a`).focus();
    await pressAhead(page, ...pressed);
    const { status, priority } = await reread(task);
    assert.deepEqual([status, priority], want);
  });
}

scenario("a tag is taken off and put back, with another change between", async (open) => {
  await api("POST", "/tags", { name: "banjo" });
  const task = await newTask({ tags: ["banjo"] });
  const page = await open(`/tasks/${task.id}`);
  const toggleTag = async () => {
    await page.keyboard.type("t");
    await page.getByRole("dialog", { name: "Tags" }).getByRole("button", { name: "banjo" }).click();
  };
  await ahead(page, async () => {
    await toggleTag();
    await keys(page, "p", "4");
    await toggleTag();
  });
  const { tags, priority, version } = await reread(task);
  assert.deepEqual([tags, priority, version], [["banjo"], "critical", task.version + 3]);
});

scenario("a change of several rows does not pass off someone else's change as its own", async (open) => {
  const [leftAlone] = [await newTask({ priority: "critical" }), await newTask()];
  const page = await open("/tasks");
  await page.route("**/tasks/set", async (route) => {
    const response = await route.fetch({ maxRedirects: 0 });
    if (route.request().postData().includes("set.priority")) await api("PATCH", `/tasks/${leftAlone.id}`, { status: "blocked" });
    await route.fulfill({ response });
  });
  await pressAhead(page, "j", "x", "j", "x", "p", "4", "s", "2");
  await notice(page, "someone else edited this");
  assert.equal((await reread(leftAlone)).status, "blocked");
});

scenario("a button that was drawn before a quick change does not overwrite it", async (open) => {
  const sprint = await api("POST", "/sprints", { name: "Undated", productId: 1 });
  const page = await open(`/sprints/${sprint.id}`);
  const release = await hold(page, "/sprints/set");
  await page.getByRole("button", { name: /^Set: Start/ }).click();
  await page.getByRole("dialog").getByLabel("Another date").fill("2031-05-06");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Start the sprint" }).click();
  await release();
  await notice(page, "Nothing was changed");
  assert.match(JSON.stringify(await api("GET", `/sprints/${sprint.id}`)), /2031-05-06/);
});

scenario("a quick second change does not overwrite what someone else did after the first", async (open) => {
  const task = await newTask();
  const page = await open("/tasks");
  await page.route("**/tasks/set", async (route) => {
    if (route.request().postData().includes("set.priority")) await api("PATCH", `/tasks/${task.id}`, { priority: "low" });
    await route.continue();
  });
  await pressAhead(page, "j", "s", "2", "p", "4");
  await notice(page, "someone else edited this");
  const { status, priority } = await reread(task);
  assert.deepEqual([status, priority], ["in-progress", "low"]);
});

const waysToUndo = {
  U: (page) => page.keyboard.press("u"),
  "The palette's Undo": (page) => command(page, "undo"),
  "A click on Undo": (page) => page.getByRole("button", { name: "Undo" }).click(),
};
for (const [name, undo] of Object.entries(waysToUndo)) {
  scenario(`${name} takes back the write that is on its way, and not the one before`, async (open) => {
    const [second, first] = [await newTask(), await newTask()];
    const page = await open("/tasks");
    await keys(page, "j", "p", "4");
    await notice(page, "Task updated");
    await ahead(page, async () => {
      await keys(page, "j", "e");
      await undo(page);
    });
    await notice(page, /undone/i);
    assert.deepEqual([(await reread(first)).priority, (await reread(second)).status], ["critical", "open"]);
  });
}

scenario("Import, pressed while an answer is being checked, follows the check", async (open) => {
  const page = await open("/import");
  const buffer = Buffer.from("Title,Description\nTune the banjo,Before Friday\n");
  await page.getByLabel("Drop files here").setInputFiles({ name: "tasks.csv", mimeType: "text/csv", buffer });
  await page.locator("summary", { hasText: "Columns" }).click();
  const release = await hold(page, await page.locator("#review").getAttribute("data-check"));
  await page.getByLabel("Description", { exact: true }).selectOption("Ignore");
  await page.locator("#confirm").press("Enter");
  await release();
  await page.getByText("The import is done.").waitFor();
  const { title, description } = await reread((await api("GET", "/tasks?limit=1")).items[0]);
  assert.deepEqual([title, description || ""], ["Tune the banjo", ""]);
});
