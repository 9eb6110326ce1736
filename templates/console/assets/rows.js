// @ts-check
// A list's rows: which one the keys act on, which are selected, and the line that adds one.
import { all, enhance, onDraw, shortcut } from "./dom.js";
import { undo, write, writeInTurn } from "./inplace.js";
import { afterOwnWrites } from "./versions.js";

export const rows = () => all(HTMLElement, "main :is(tr, li)[data-kind]");
const boxes = () => all(HTMLInputElement, "[data-select]");
const rowOf = (/** @type {EventTarget | null} */ target) => (target instanceof Element ? rows().find((row) => row.contains(target)) : undefined);
export const focusedRow = () => rowOf(document.activeElement);
export const selectedRows = () => boxes().flatMap((box) => (box.checked && rowOf(box)) || []);

export function focusRow(/** @type {HTMLElement | undefined} */ row) {
  all(HTMLElement, ".lead > a", row ?? document.createElement("tr"))[0]?.focus();
  row?.scrollIntoView({ block: "nearest" });
}

function showSelection() {
  const selected = selectedRows();
  for (const count of all(HTMLOutputElement, "#selection output")) count.value = String(selected.length);
  for (const button of all(HTMLElement, "#selection [data-for]")) button.hidden = button.dataset.for !== selected[0]?.dataset.kind;
  for (const every of all(HTMLInputElement, "[data-select-all]")) {
    const own = all(HTMLInputElement, "[data-select]", every.closest("table") ?? undefined);
    every.checked = own.every((box) => box.checked);
    every.indeterminate = !every.checked && own.some((box) => box.checked);
  }
}
onDraw(showSelection);

function select(/** @type {HTMLInputElement[]} */ chosen, /** @type {boolean} */ checked) {
  for (const box of chosen) box.checked = checked;
  showSelection();
}

/** @type {HTMLInputElement | undefined} */
let lastBox;
document.addEventListener("click", (event) => {
  const { target } = event;
  if (!(target instanceof Element)) return;
  if (target instanceof HTMLInputElement && target.matches("[data-select]")) {
    const ends = [target, event.shiftKey && lastBox?.isConnected ? lastBox : target].map((box) => boxes().indexOf(box));
    select(boxes().slice(Math.min(...ends), Math.max(...ends) + 1), target.checked);
    lastBox = target;
  } else if (target instanceof HTMLInputElement && target.matches("[data-select-all]")) {
    select(all(HTMLInputElement, "[data-select]", target.closest("table") ?? undefined), target.checked);
  } else if (target.closest("[data-select-every], [data-select-none]")) {
    select(boxes(), !target.closest("[data-select-none]"));
  } else if (target.closest("[data-to-row]")) {
    event.preventDefault();
    focusRow(rows()[0]);
  } else if (target.closest(".ticks")) {
    event.preventDefault();
    // The second click of two would hit the row that has taken this one's place.
    if (event.detail <= 1) toggle([rowOf(target) ?? all(HTMLElement, ".top")[0]]);
  }
});

// When the focused row leaves the list, the one that takes its place gets the focus.
/** @type {{id: string, at: number} | undefined} */
let focused;
document.addEventListener("morphing", () => {
  const row = focusedRow();
  focused = row && { id: row.id, at: rows().indexOf(row) };
});
document.addEventListener("morphed", () => {
  if (!focused || focusedRow()?.id === focused.id) return;
  const row = rows().find(({ id }) => id === focused?.id) ?? rows()[focused.at] ?? rows().at(-1);
  if (row) all(HTMLElement, ".lead > a", row)[0]?.focus({ preventScroll: true });
});

const tickOf = (/** @type {HTMLElement} */ holder) => all(HTMLButtonElement, ".ticks", holder).at(0);

/** Closes the records of some rows or of the page's top, or reopens them if the earlier writes have left them all closed. */
function toggle(/** @type {HTMLElement[]} */ holders) {
  const seen = holders.flatMap((holder) => {
    const button = tickOf(holder);
    return button ? [{ holder, record: new URL(button.formAction).searchParams.get("record") ?? "" }] : [];
  });
  void writeInTurn(() => {
    const open = seen.filter(({ holder }) => !tickOf(holder)?.matches(".done"));
    const chosen = open.length > 0 ? open : seen;
    const button = chosen[0] && tickOf(chosen[0].holder);
    if (!button) return undefined;
    const { pathname, searchParams } = new URL(button.formAction);
    return { url: pathname, fields: { ...Object.fromEntries(searchParams), record: chosen.map((each) => afterOwnWrites(pathname, each)) } };
  });
}

/** Ticks off the selected rows, or else the focused one, or else the page's own record. */
function tick() {
  const selected = selectedRows().filter(tickOf);
  toggle(selected.length > 0 ? selected : [focusedRow() ?? all(HTMLElement, ".top")[0]]);
}

function step(/** @type {number} */ by) {
  const row = focusedRow();
  const inSight = rows().findIndex((each) => each.getBoundingClientRect().top >= 0);
  focusRow(rows()[row ? rows().indexOf(row) + by : Math.max(inSight, 0)]);
}

function add() {
  const [line] = all(HTMLElement, "#add-title");
  if (line) line.focus();
  else if (document.querySelector("[data-list]")) all(HTMLElement, ".top a.primary")[0]?.click();
}

/** @type {Record<string, () => void>} */
const keys = {
  j: () => step(1),
  k: () => step(-1),
  x: () => all(HTMLElement, "[data-select]", focusedRow() ?? document.createElement("tr"))[0]?.click(),
  e: tick,
  c: add,
  f: () => all(HTMLElement, "#query")[0]?.focus(),
  u: undo,
  "?": () => document.getElementById("keys")?.togglePopover(),
};

/** Whether a menu or a dialog has the keys. */
export const covered = () => document.querySelector(":popover-open, dialog[open]") !== null;

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target instanceof HTMLInputElement && event.target.matches("#add-title, #query")) {
    event.preventDefault();
    return event.target.blur();
  }
  const pressed = shortcut(event);
  if (covered() && !(pressed === "?" && document.querySelector("#keys:popover-open"))) return;
  if (pressed === "Escape") return select(boxes(), false);
  const key = (focusedRow() && { ArrowDown: "j", ArrowUp: "k" }[pressed]) || pressed;
  if (!Object.hasOwn(keys, key) || (event.repeat && !"jk".includes(key))) return;
  event.preventDefault();
  keys[key]();
});

// The line is emptied at once, so that the next title can be typed while this one is saved.
enhance(HTMLFormElement, "#add", (form) => form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [line] = all(HTMLInputElement, "#add-title");
  const [title, values] = [line.value, new FormData(form)];
  line.value = "";
  if (!(await write(form.action, values))) line.value = `${title} ${line.value}`.trim();
}));
