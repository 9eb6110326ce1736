// The mechanism of writes in place, apart from any one control.
import assert from "node:assert/strict";
import { accessible, api, notice, scenario } from "./harness.mjs";
import { hold } from "./slow.mjs";

const call = (page, name, ...args) => page.evaluate(async ([name, args]) => {
  const script = await import(document.querySelector("script[src$='/inplace.js']").src);
  return script[name](...args);
}, [name, args]);

scenario("a write, a refresh and a refusal keep what is being typed", { firefox: true }, async (open) => {
  const { id } = await api("POST", "/tasks", { title: "Draft the notes" });
  const page = await open(`/tasks/${id}`);
  const comment = page.getByLabel("New comment");
  await comment.fill("half a thou");

  assert.equal(await call(page, "write", "/tasks/set", { record: `${id}@1`, "set.priority": "high" }), true);
  await notice(page, "Task updated");
  await api("PATCH", `/tasks/${id}`, { title: "Publish the notes" });
  await call(page, "refresh");
  await page.getByRole("heading", { name: "Publish the notes" }).waitFor();
  await page.keyboard.type("ght");
  assert.equal(await comment.inputValue(), "half a thought");
  await accessible(page);

  await page.getByRole("button", { name: "Undo" }).click();
  await notice(page, /undone/i);
  assert.equal((await api("GET", `/tasks/${id}`)).priority, "normal");
  assert.equal(await call(page, "write", "/tasks/set", { record: `${id}@1`, "set.priority": "low" }), false);
  await notice(page, "someone else edited this");
  assert.equal(await comment.inputValue(), "half a thought");
});

scenario("a refusal stays on show when a write that waited behind it succeeds", async (open) => {
  const { id } = await api("POST", "/tasks", { title: "Check the receipts" });
  const page = await open(`/tasks/${id}`);
  const saved = await page.evaluate(async (id) => {
    const { write } = await import(document.querySelector("script[src$='/inplace.js']").src);
    return Promise.all([9, 1].map((version) => write("/tasks/set", { record: `${id}@${version}`, "set.priority": "high" })));
  }, id);
  assert.deepEqual(saved, [false, true]);
  await notice(page, "someone else edited this");

  assert.equal(await call(page, "write", "/tasks/set", { record: `${id}@2`, "set.priority": "low" }), true);
  await notice(page, "Task updated");
});

scenario("leaving the page asks first while a write is on its way, and only then", async (open) => {
  const page = await open("/tasks");
  const release = await hold(page, "/tasks/add");
  const questions = [];
  page.on("dialog", (dialog) => questions.push(dialog.type()) && dialog.dismiss());
  for (const title of ["Slow to leave", "Slower to leave"]) {
    await page.locator("#add-title").fill(title);
    await page.keyboard.press("Enter");
  }
  const link = page.getByRole("link", { name: "Workload" });
  await Promise.all([Promise.race([page.waitForEvent("dialog"), page.waitForURL("**/workload")]), link.click({ noWaitAfter: true })]);
  await release();
  assert.deepEqual(questions, ["beforeunload"]);

  await notice(page, "Slower to leave");
  await link.click();
  await page.waitForURL("**/workload");
  assert.equal(questions.length, 1);
  assert.equal((await api("GET", "/tasks?query=leave")).items.filter(({ title }) => title.startsWith("Slow")).length, 2);
});
