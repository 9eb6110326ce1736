// Work in place, from lists and from a record's page.
import assert from "node:assert/strict";
import { accessible, api, emails, keys, notice, scenario, screenshot } from "./harness.mjs";

let lists = 0;
/** Makes a product with tasks, newest first, and gives the address of its unfinished ones. */
async function listOf(...titles) {
  const product = await api("POST", "/products", { name: `Trail Maps ${++lists}`, directionId: 1 });
  const { items } = await api("POST", "/tasks/bulk-create", { tasks: titles.toReversed().map((title) => ({ title, productId: product.id })) });
  const task = (title) => api("GET", `/tasks/${items.find((item) => item.title === title).id}`);
  return { path: `/tasks?product_id=${product.id}&status=unfinished`, product, task };
}
const row = (page, title) => page.locator("tbody tr", { has: page.getByRole("link", { name: title, exact: true }) });
const menu = (page, name) => page.getByRole("dialog", { name, exact: true });
const choice = (page, label, name) => menu(page, label).getByRole("button", { name, exact: true });
const focusIsOn = (page, text) => page.waitForFunction((wanted) => document.activeElement.textContent === wanted, text);
const address = (page) => page.url().replace(/^http:\/\/[^/]+|#.*/g, "");

scenario("a task is closed in one click or two keys, and Undo keeps the filters", { firefox: true }, async (open) => {
  const { path, task } = await listOf("First", "Second", "Third");
  const page = await open(path);
  await page.getByRole("button", { name: "Mark as done: Second" }).click();
  await row(page, "Second").waitFor({ state: "detached" });
  assert.equal((await task("Second")).status, "done");
  await page.getByRole("button", { name: "Undo" }).click();
  await row(page, "Second").waitFor();
  assert.equal(address(page), path);

  await page.reload();
  await keys(page, "j", "e");
  await focusIsOn(page, "Second");
  assert.equal((await task("First")).status, "done");
  await keys(page, "u");
  await row(page, "First").waitFor();
  await keys(page, "j", "Enter");
  await page.getByRole("heading", { name: "Third", level: 1 }).waitFor();
});

scenario("each field changes from a row, by mouse and by keyboard", { firefox: true }, async (open) => {
  const { path, task } = await listOf("First", "Second");
  const page = await open(path);
  await row(page, "Second").getByRole("button", { name: "Open", exact: true }).click();
  await screenshot(page, "rows-menu");
  await accessible(page);
  await choice(page, "Status", "Blocked").click();
  await row(page, "Second").getByText("Blocked").waitFor();
  await row(page, "Second").getByRole("button", { name: "Set: Due" }).click();
  await page.getByLabel("Another date").fill("2031-05-06");
  await choice(page, "Due", "Set").click();
  await row(page, "Second").getByText("2031").waitFor();

  await keys(page, "k", "p", "4");
  await row(page, "First").getByText("Critical").waitFor();
  await keys(page, "a");
  await page.keyboard.type("new-ed");
  await keys(page, "Enter");
  await row(page, "First").getByText(emails.editor).waitFor();
  await keys(page, "j", "d", "ArrowUp", "Escape");
  await focusIsOn(page, "Second");
  await keys(page, "d", "ArrowDown", "ArrowDown", "ArrowDown", "Enter");
  await row(page, "Second").getByRole("button", { name: "Set: Due" }).waitFor();
  const [first, second] = [await task("First"), await task("Second")];
  assert.deepEqual([first.priority, first.assignee, second.status, second.dueAt], ["critical", emails.editor, "blocked", null]);

  await api("PATCH", `/tasks/${second.id}`, { status: "in-progress" });
  await keys(page, "s", "1");
  await notice(page, "someone else edited this");
  await row(page, "Second").getByText("In progress").waitFor();
});

scenario("selected rows change together, tags too, and one Undo takes it back", { firefox: true }, async (open) => {
  const { path, task } = await listOf("First", "Second", "Third", "Fourth");
  await api("POST", "/tags", { name: "weekend" });
  const page = await open(path);
  await page.getByLabel("Select: First").click();
  await page.getByLabel("Select: Third").click({ modifiers: ["Shift"] });
  const bar = page.getByRole("toolbar", { name: "Change the selected" });
  await bar.getByText("3", { exact: true }).waitFor();
  await bar.getByRole("button", { name: "Tags", exact: true }).click();
  await choice(page, "Tags", "weekend").click();
  await row(page, "Third").getByText("weekend").waitFor();
  assert.equal(await page.locator(".notice > span").textContent(), "Tasks updated in bulk.");
  await screenshot(page, "rows-selection");
  await accessible(page);

  await keys(page, "j", "x", "j", "x");
  await bar.getByRole("button", { name: "Tags: remove" }).click();
  await choice(page, "Tags", "weekend").click();
  await row(page, "Third").getByText("weekend").waitFor({ state: "detached" });
  assert.deepEqual([(await task("First")).tags, (await task("Second")).tags], [["weekend"], ["weekend"]]);
  await keys(page, "Escape");
  await page.getByLabel("Select all on this page").click();
  await keys(page, "e");
  await page.getByText("No tasks match").waitFor();
  await keys(page, "u");
  await row(page, "Fourth").waitFor();
  assert.equal(await page.locator("tbody tr").count(), 4);
});

scenario("one line adds tasks with the list's filters, and keeps a refused title", { firefox: true }, async (open) => {
  const { path, product } = await listOf("First");
  const page = await open(`${path}&priority=high&assignee=me`);
  await keys(page, "c");
  await page.keyboard.type("Draw the icon\nWrite the text\nHalf of a");
  await row(page, "Write the text").waitFor();
  const line = page.getByRole("textbox", { name: "Add task" });
  assert.equal(await line.inputValue(), "Half of a");
  const { items } = await api("GET", `/tasks?productId=${product.id}&priority=high&assignee=me`);
  assert.deepEqual(items.map(({ title }) => title), ["Write the text", "Draw the icon"]);
  await line.fill("long ".repeat(20_001).trim());
  await keys(page, "Enter");
  await page.locator("#notices [role=alert]").waitFor();
  await page.waitForFunction(() => document.activeElement.value.length === 100_004);
});

scenario("the ways back to a list keep its filters and place, and show what changed", { firefox: true }, async (open) => {
  const { path, task } = await listOf(...Array.from({ length: 40 }, (_, i) => `Step ${i}`));
  const page = await open(path);
  const visit = async (title) => {
    await page.getByRole("link", { name: title, exact: true }).click();
    await page.getByRole("heading", { name: title, level: 1 }).waitFor();
    await page.waitForLoadState();
  };
  const atList = async (title) => {
    await focusIsOn(page, title);
    assert.equal(address(page), path);
  };
  await row(page, "Step 30").getByRole("button", { name: "Normal" }).click();
  const scrolled = await page.evaluate(() => scrollY);
  await choice(page, "Priority", "High").click();
  await notice(page, "Task updated");
  assert.ok(scrolled > 0);
  assert.equal(await page.evaluate(() => scrollY), scrolled);

  await visit("Step 30");
  await page.getByRole("navigation", { name: "Breadcrumb" }).getByRole("link").click();
  await atList("Step 30");

  await visit("Step 31");
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Delete" }).click();
  await atList("Step 32");
  await page.getByRole("button", { name: "Undo" }).click();
  await row(page, "Step 31").waitFor();

  await page.getByRole("link", { name: "New task" }).click();
  await page.waitForURL(/new\/task/);
  await page.getByRole("link", { name: "Cancel" }).click();
  await row(page, "Step 0").waitFor();
  assert.equal(address(page), path);

  await visit("Step 2");
  await keys(page, "s", "3");
  await notice(page, "Task updated");
  assert.equal((await task("Step 2")).status, "blocked");
  await screenshot(page, "rows-record");
  await accessible(page);
  await page.evaluate(() => history.back());
  await row(page, "Step 2").getByText("Blocked").waitFor();
});

scenario("the first row is one Tab and Enter away, and the keys work on a Russian layout", async (open) => {
  const { path, task } = await listOf("Первая", "Вторая");
  const page = await open(path, { language: "ru", theme: "dark" });
  await keys(page, "Tab", "Enter");
  await focusIsOn(page, "Первая");
  const input = await page.context().newCDPSession(page);
  const press = (key, code, modifiers = 0) => input.send("Input.dispatchKeyEvent", { type: "keyDown", key, code, modifiers });
  await press("о", "KeyJ");
  await press("у", "KeyE");
  await notice(page, "Задача");
  assert.equal((await task("Вторая")).status, "done");
  await press(",", "Slash", 8);
  await menu(page, "Горячие клавиши").getByText("Исполнитель").waitFor();
  await screenshot(page, "rows-keys");
  await accessible(page);
});

scenario("on a phone, rows fill the first screen and change by touch", async (open) => {
  const page = await open("/tasks?status=unfinished", { phone: true, language: "ru" });
  const first = page.locator("tbody tr").first();
  await screenshot(page, "rows-phone");
  assert.ok((await first.boundingBox()).y < 844 / 2, "the first row starts in the upper half");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  await accessible(page);
  await page.getByText("Фильтры и сортировка", { exact: false }).last().tap();
  await page.getByLabel("Статус", { exact: true }).first().waitFor();
  await screenshot(page, "rows-phone-filters");

  const { path, task } = await listOf("Первая", "Вторая", "Третья");
  await page.goto(path);
  await page.getByRole("button", { name: "Завершить: Первая" }).tap();
  await row(page, "Первая").waitFor({ state: "detached" });
  await page.getByLabel("Выбрать: Вторая").tap();
  await page.getByRole("button", { name: "Выбрать все" }).tap();
  await screenshot(page, "rows-phone-selection");
  await page.getByRole("toolbar").getByRole("button", { name: "Исполнитель" }).tap();
  await screenshot(page, "rows-phone-menu");
  await accessible(page);
  await choice(page, "Исполнитель", emails.editor).tap();
  await row(page, "Третья").getByText(emails.editor).waitFor();
  assert.equal((await task("Вторая")).assignee, emails.editor);

  await page.goto("/attention");
  await page.locator(".concern .hint a").first().waitFor();
  assert.ok((await page.locator(".concern").first().boundingBox()).y < 844 / 2, "the first concern starts in the upper half");
  await screenshot(page, "rows-phone-attention");
  await accessible(page);
});
