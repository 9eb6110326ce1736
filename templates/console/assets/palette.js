// @ts-check
// The command palette: the page's own controls, the screens and the records, in one list that typing narrows.
import { all } from "./dom.js";
import { changesInReach } from "./setters.js";

/** @typedef {{label: string, hint: string, icon: string, url?: string, control?: HTMLElement, start?: () => void}} Command */

const [dialog] = all(HTMLDialogElement, "#palette");
const [input] = all(HTMLInputElement, "input", dialog);
const [list] = all(HTMLElement, "[role=listbox]", dialog);
const [status] = all(HTMLElement, "[role=status]", dialog);
const [blankOption] = all(HTMLTemplateElement, "template", dialog);
const texts = /** @type {Record<string, string>} */ (dialog.dataset);

const pageControls = "main :is(:is(.top, .additions, #notices) .actions > *, .tabs a, .card > header :is(.actions, .tools) > :is(a, button))";
const accountControls = "#menu .account > :is(a, button)";
const typingPause = 120;

/** @type {Record<"here" | "screens" | "account" | "records" | "shown", Command[]>} */
const commands = { here: [], screens: [], account: [], records: [], shown: [] };
/** The command that the person has gone to. Until they do, the first one is active. @type {Command | undefined} */
let picked;
/** How often the palette was opened or its words changed. Either calls off an Enter that still waits. */
let starts = 0;
let loadingScreens = Promise.resolve(), loadingRecords = Promise.resolve();

/** Letter case, accents and the dots of ё do not count. */
const fold = (/** @type {string} */ text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
const wordsOf = (/** @type {string} */ text) => fold(text).split(/[^\p{L}\p{N}]+/u).filter(Boolean);

/** @returns {Command[]} */
function commandsOf(/** @type {string} */ selector, /** @type {string} */ hint) {
  const labelOf = (/** @type {HTMLElement} */ control) => control.getAttribute("aria-label") || control.textContent?.trim() || "";
  return all(HTMLElement, selector)
    .filter((control) => !control.closest("[hidden], :disabled, [aria-current]"))
    .map((control) => ({ label: labelOf(control), hint, icon: control.querySelector(".icon path")?.getAttribute("d") ?? texts.hereIcon, control }))
    .filter(({ label }, at, found) => label && found.findIndex((other) => other.label === label) === at);
}

/** Punctuation does not count, so "change stat" starts "Change: Status". */
const startsAsTyped = (/** @type {string} */ label) => wordsOf(label).join(" ").startsWith(wordsOf(input.value).join(" "));

/** Each typed word must start a word of the label or, for a screen, of its hint or its address, which is English in any language. */
function matching(/** @type {Command[]} */ offered) {
  const typed = wordsOf(input.value);
  const isIn = (/** @type {string} */ text) => typed.every((start) => wordsOf(text).some((word) => word.startsWith(start)));
  const rank = (/** @type {Command} */ { label }) => (startsAsTyped(label) ? 0 : isIn(label) ? 1 : 2);
  if (typed.length === 0 && input.value.trim()) return [];
  return offered.filter(({ label, hint, url }) => isIn(url ? `${label} ${hint} ${url}` : label)).sort((a, b) => rank(a) - rank(b));
}

const activeIndex = () => Math.max(0, commands.shown.findIndex((command) => command === picked));

function markActive() {
  const active = list.children[activeIndex()];
  for (const option of list.children) option.setAttribute("aria-selected", String(option === active));
  input.setAttribute("aria-activedescendant", active?.id ?? "");
  active?.scrollIntoView({ block: "nearest" });
}

function draw() {
  const words = input.value.trim();
  const search = { label: `${texts.search}: ${words}`, hint: "", icon: texts.searchIcon, url: `/search?${new URLSearchParams({ q: words })}` };
  commands.shown = [...matching([...commands.here, ...commands.screens, ...commands.account]), ...commands.records, ...(words ? [search] : [])];
  picked = commands.shown.find((command) => command === picked || (command.url && command.url === picked?.url));
  list.replaceChildren(...commands.shown.map(({ label, hint, icon }, at) => {
    const [option] = all(HTMLElement, "li", document.importNode(blankOption.content, true));
    option.id = `palette-option-${at}`;
    option.querySelector("path")?.setAttribute("d", icon);
    [option.children[1].textContent, option.children[2].textContent] = [label, hint];
    return option;
  }));
  markActive();
}

/** Offers what the words in the box lead to, with the first command active. */
function startOver() {
  [commands.records, status.textContent, picked] = [[], "", undefined];
  starts++;
  draw();
}

/** @returns {Promise<Command[]>} */
async function ask(/** @type {string} */ words) {
  try {
    return await (await fetch(`/palette?${new URLSearchParams({ q: words })}`)).json();
  } catch {
    status.textContent = texts.failed;
    return [];
  }
}

async function loadScreens() {
  commands.screens = await ask("");
  draw();
}

async function loadRecords(/** @type {string} */ typed) {
  await new Promise((wake) => setTimeout(wake, typingPause));
  const found = typed === input.value && typed.trim() ? await ask(typed) : [];
  if (typed !== input.value) return;
  commands.records = found;
  draw();
}

function open() {
  const changes = changesInReach().map(({ title, rowTitles, start }) => ({ label: title, hint: rowTitles || texts.here, icon: texts.changeIcon, start }));
  const buttons = commandsOf(pageControls, texts.here);
  // What is done to a row comes before the page's buttons.
  const here = changes[0]?.hint === texts.here ? [...buttons, ...changes] : [...changes, ...buttons];
  Object.assign(commands, { here, account: commandsOf(accountControls, "") });
  input.value = "";
  dialog.showModal();
  startOver();
  if (commands.screens.length === 0) loadingScreens = loadScreens();
}

function run(/** @type {Command | undefined} */ command) {
  if (!command || !dialog.open) return;
  dialog.close();
  if (command.url) return location.assign(command.url);
  if (command.start) return command.start();
  for (let folded = command.control?.closest("details"); folded; folded = folded.parentElement?.closest("details")) folded.open = true;
  command.control?.focus();
  command.control?.click();
}

/** A quick Enter runs what the typed words lead to, not what is shown until the server answers. */
async function runActive() {
  if (picked) return run(picked);
  const [first] = commands.shown;
  // No answer can outrank the page's own command, and the next key may be meant for it.
  if (commands.here.includes(first) && startsAsTyped(first.label)) return run(first);
  const startsAtEnter = starts, sawFailure = status.textContent !== "";
  await loadingScreens;
  if (commands.shown.length === 1) await loadingRecords;
  if (starts !== startsAtEnter) return;
  // Without the screens, words that were meant for one could run a command that writes.
  if (commands.screens.length === 0 && !sawFailure) status.textContent = texts.failed;
  else run(commands.shown[0]);
}

input.addEventListener("input", () => {
  startOver();
  loadingRecords = loadRecords(input.value);
});

dialog.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.target !== input || event.isComposing || (!step && event.key !== "Enter")) return;
  event.preventDefault();
  if (!step) return void runActive();
  picked = commands.shown.at((activeIndex() + step) % commands.shown.length);
  markActive();
});

const commandAt = (/** @type {Event} */ { target }) => commands.shown[[...list.children].findIndex((option) => target instanceof Node && option.contains(target))];

list.addEventListener("mousemove", (event) => {
  if (event.movementX === 0 && event.movementY === 0) return; // the list moved under a pointer at rest
  picked = commandAt(event) ?? picked;
  markActive();
});
list.addEventListener("mousedown", (event) => event.preventDefault()); // the focus stays in the box
dialog.addEventListener("click", (event) => (event.target === dialog ? dialog.close() : run(commandAt(event))));

addEventListener("keydown", (event) => {
  // A layout without Latin letters is read by where its keys are.
  const isK = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() === "k" : event.code === "KeyK";
  if (!isK || !(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
  event.preventDefault();
  if (dialog.open) dialog.close();
  else open();
});

for (const button of all(HTMLElement, "[data-palette]")) {
  button.hidden = false;
  if (navigator.platform.startsWith("Mac")) button.querySelector("kbd")?.replaceChildren("⌘K");
  button.addEventListener("click", (event) => {
    event.preventDefault();
    open();
  });
}
