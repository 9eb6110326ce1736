// Keys that are quicker than a write do what they would have done after its answer, or are refused.
import assert from "node:assert/strict";
import { api, command, keys, notice, scenario } from "./harness.mjs";
import { hold, newTask, reread } from "./slow.mjs";

const writes = "/tasks/set";

/** Presses keys while the server answers no write, then lets the answers through and waits for the last. */
const pressAhead = (page, ...pressed) => ahead(page, () => keys(page, ...pressed));

async function ahead(page, work) {
  const release = await hold(page, writes);
  await work();
  await release();
  await allAnswered(page);
}

const allAnswered = (page) => page.evaluate(async () => {
  const { writeInTurn } = await import(document.querySelector("script[src$='/inplace.js']").src);
  await writeInTurn(() => undefined);
});

const quickChanges = [
  { name: "a correction", path: "/tasks", pressed: ["p", "4", "p", "2"], want: ["open", "normal"] },
  { name: "two fields and a tick", path: "/tasks", pressed: ["s", "2", "p", "4", "e"], want: ["done", "critical"] },
  { name: "a selected row", path: "/tasks", pressed: ["x", "p", "4", "e"], want: ["done", "critical"] },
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

scenario("a key that reaches a row just before it leaves the list is refused", async (open) => {
  const task = await newTask();
  const page = await open("/tasks?status=unfinished");
  await pressAhead(page, "j", "e", "p", "4");
  await notice(page, "Nothing was changed");
  const { status, priority } = await reread(task);
  assert.deepEqual([status, priority], ["done", "normal"]);
});

scenario("a menu that offers to add a tag does not take off what someone else has added", async (open) => {
  await api("POST", "/tags", { name: "cello" });
  const [tagged] = [await newTask(), await newTask()];
  const page = await open("/tasks");
  await page.keyboard.press("j");
  await ahead(page, async () => {
    await keys(page, "p", "4", "j", "t");
    await api("PATCH", `/tasks/${tagged.id}`, { tags: ["cello"] });
  });
  await page.getByRole("dialog", { name: "Tags" }).getByRole("button", { name: "cello" }).click();
  await notice(page, "someone else edited this");
  assert.deepEqual((await reread(tagged)).tags, ["cello"]);
});

scenario("one title that is added, undone and added twice more makes two tasks", async (open) => {
  const page = await open("/tasks");
  const release = await hold(page, "/tasks/add");
  await page.keyboard.type("cocarina\n");
  await keys(page, "Escape", "u");
  await page.keyboard.type("cocarina\nocarina\n");
  await release();
  await allAnswered(page);
  assert.equal((await api("GET", "/tasks?query=ocarina")).items.length, 2);
});

scenario("Undo takes back a write whose notice a refusal has kept out of view", async (open) => {
  const [ticked, refused] = [await newTask(), await newTask()];
  const page = await open("/tasks");
  await ahead(page, async () => {
    await keys(page, "j", "p", "4", "j", "e", "u");
    await api("PATCH", `/tasks/${refused.id}`, { priority: "low" });
  });
  await notice(page, "someone else edited this");
  const { status, version } = await reread(ticked);
  assert.deepEqual([status, version], ["open", ticked.version + 2]);
});

scenario("a correction after a lost answer is not taken for done", { abortsWrites: true }, async (open) => {
  const task = await newTask();
  const page = await open("/tasks");
  await page.route("**/tasks/set", async (route) => {
    if (!route.request().postData().includes("critical")) return route.continue();
    await route.fetch();
    await route.abort();
  });
  await pressAhead(page, "j", "p", "4", "p", "2");
  await notice(page, "Nothing was changed");
  await page.locator(`#task-${task.id}`).getByText("Critical").waitFor();
});

scenario("a card that is dragged twice and never saved goes back to its first lane", { abortsWrites: true }, async (open) => {
  const task = await newTask();
  const page = await open("/board/tasks");
  const release = await hold(page, writes, "abort");
  for (const lane of ["in-progress", "blocked"]) {
    await page.locator(`#board #task-${task.id} .lead > a`).hover();
    await page.mouse.down();
    const { x, y } = await page.locator(`#cards-${lane}`).boundingBox();
    await page.mouse.move(x + 50, y + 20, { steps: 8 });
    await page.locator(`#cards-${lane} .sortable-ghost`).waitFor();
    await page.mouse.up();
  }
  await release();
  await allAnswered(page);
  assert.equal(await page.locator("#cards-open > .ticket").first().getAttribute("id"), `task-${task.id}`);
});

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
