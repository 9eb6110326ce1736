// @ts-check
// The menus that change one field of a row, of the selected rows, or of the page's own record.
import { askForChoices } from "./choices.js";
import { all, enhance, shortcut } from "./dom.js";
import { mayBeBehind, writeInTurn } from "./inplace.js";
import { covered, focusedRow, selectedRows } from "./rows.js";
import { afterOwnWrites } from "./versions.js";

/** @type {{seen: {holder: HTMLElement, record: string}[], held: string[], removes: boolean} | undefined} */
let opened;

const choicesOf = (/** @type {HTMLElement} */ menu) => all(HTMLButtonElement, ".choices button:not([hidden])", menu);

/** The button that shows one record's value of a menu's field. */
const ownButton = (/** @type {HTMLElement} */ menu, /** @type {HTMLElement[]} */ holders) =>
  holders.length === 1 ? all(HTMLElement, `[data-opens="${menu.id}"]`, holders[0]).at(0) : undefined;
const heldAt = (/** @type {HTMLElement | undefined} */ button) => button?.dataset.held?.split("\n") ?? [];

function showChoices(/** @type {HTMLElement} */ menu, words = "") {
  for (const choice of all(HTMLButtonElement, ".choices button", menu)) {
    choice.ariaPressed = String(opened?.held.includes(choice.value) ?? false);
    choice.hidden = !choice.closest("[data-found]") && !choice.textContent.toLowerCase().includes(words.trim().toLowerCase());
  }
  const [note] = all(HTMLElement, "[data-nothing]", menu);
  note.textContent = (choicesOf(menu).length === 0 && note.dataset.nothing) || "";
}

/** Nothing is offered, or Enter would take what other words found, or the choice that empties the field. */
function showFailure(/** @type {HTMLElement} */ menu) {
  for (const choice of choicesOf(menu)) choice.hidden = true;
  all(HTMLElement, "[data-nothing]", menu)[0].textContent = menu.dataset.failed ?? "";
}

/** Other records are read only when a menu asks for them. */
async function search(/** @type {HTMLElement} */ menu, /** @type {HTMLInputElement} */ box) {
  const words = box.value;
  if (!menu.dataset.source) return showChoices(menu, words);
  const found = await askForChoices(menu.dataset.source, words);
  if (words !== box.value) return;
  if (!found) return showFailure(menu);
  const choices = found.map(({ value, label }) => Object.assign(document.createElement("button"), { type: "button", value, textContent: label }));
  all(HTMLElement, "[data-found]", menu)[0].replaceChildren(...choices);
  showChoices(menu, words);
}

/** Puts a menu under what opened it, or above where there is no room. */
function place(/** @type {HTMLElement} */ menu, /** @type {Element} */ anchor) {
  const { left, top, bottom } = anchor.getBoundingClientRect();
  const below = innerHeight - bottom > Math.min(top, 340);
  Object.assign(menu.style, {
    left: `${Math.max(8, Math.min(left, document.documentElement.clientWidth - menu.offsetWidth - 8))}px`,
    top: below ? `${Math.max(8, bottom + 4)}px` : "auto",
    bottom: below ? "auto" : `${Math.max(8, innerHeight - top + 4)}px`,
  });
}

/**
 * @param {HTMLElement} menu
 * @param {HTMLElement[]} holders the elements that show the records
 * @param {HTMLElement} [button]
 */
function open(menu, holders, button) {
  const own = ownButton(menu, holders);
  const seen = holders.flatMap((holder) => (holder.dataset.record ? [{ holder, record: holder.dataset.record }] : []));
  opened = { seen, held: heldAt(own), removes: button?.hasAttribute("data-removes") ?? false };
  const [box] = all(HTMLInputElement, "[type=search]", menu);
  for (const date of all(HTMLInputElement, "[type=date]", menu)) date.value = opened.held[0] ?? "";
  const anchor = button ?? (holders.length > 1 ? all(HTMLElement, `#selection [data-opens="${menu.id}"]`)[0] : own) ?? holders[0];
  anchor.scrollIntoView({ block: "nearest" });
  // The menu gives the focus back to where it was, or else keeps the next keys. Not every browser focuses a clicked button.
  if (button || document.activeElement === document.body || !document.activeElement?.checkVisibility()) anchor.focus();
  showChoices(menu);
  menu.showPopover();
  place(menu, anchor);
  if (box) {
    box.value = "";
    box.dispatchEvent(new Event("input"));
  }
  const typed = box && !matchMedia("(pointer: coarse)").matches ? box : undefined; // a phone's keyboard would cover the choices
  (typed ?? choicesOf(menu).find((choice) => choice.ariaPressed === "true") ?? choicesOf(menu)[0] ?? box)?.focus();
}

function choose(/** @type {HTMLElement} */ menu, /** @type {string} */ value) {
  if (!opened) return;
  const { url = "", input = "", removeInput } = menu.dataset;
  const { seen, removes } = opened;
  const holders = seen.map(({ holder }) => holder);
  menu.hidePopover();
  void writeInTurn(() => {
    const isHeld = heldAt(ownButton(menu, holders)).includes(value);
    // A row that has left the list no longer shows what its record holds.
    if (isHeld && !removeInput && holders[0].isConnected && !mayBeBehind()) return undefined;
    const name = removeInput && (removes || isHeld) ? removeInput : input;
    return { url, fields: { record: seen.map((each) => afterOwnWrites(url, each)), [name]: value } };
  });
}

function step(/** @type {HTMLElement} */ menu, /** @type {number} */ by) {
  const stops = [...all(HTMLElement, "[type=search]", menu), ...choicesOf(menu), ...all(HTMLElement, "[type=date]", menu)];
  stops.at((stops.findIndex((stop) => stop === document.activeElement) + by) % stops.length)?.focus();
}

enhance(HTMLElement, ".field-menu", (menu) => {
  const [box] = all(HTMLInputElement, "[type=search]", menu);
  let searching = Promise.resolve();
  box?.addEventListener("input", () => (searching = search(menu, box)));
  menu.addEventListener("click", ({ target }) => {
    const choice = choicesOf(menu).find((each) => target instanceof Node && each.contains(target));
    if (choice) choose(menu, choice.value);
  });
  menu.addEventListener("submit", (event) => {
    event.preventDefault();
    choose(menu, all(HTMLInputElement, "[type=date]", menu)[0].value);
  });
  menu.addEventListener("focusout", ({ relatedTarget }) => relatedTarget instanceof Node && !menu.contains(relatedTarget) && menu.hidePopover());
  menu.addEventListener("keydown", async (event) => {
    if (event.target instanceof HTMLInputElement && event.target.type === "date") return;
    const key = shortcut(event) || event.key;
    const by = event.key === "ArrowDown" || shortcut(event) === "j" ? 1 : event.key === "ArrowUp" || shortcut(event) === "k" ? -1 : 0;
    const numbered = choicesOf(menu).find((choice) => choice.dataset.key === key);
    if (!by && !numbered && !(event.key === "Enter" && event.target === box)) return;
    event.preventDefault();
    if (numbered) return numbered.click();
    // The key is meant for what the words find. More typing, or opening the menu anew, starts another search and calls it off.
    const searchAtKey = searching;
    await searchAtKey;
    if (searching !== searchAtKey || !menu.matches(":popover-open")) return;
    if (by) step(menu, by);
    else (choicesOf(menu).find((choice) => choice === document.activeElement) ?? choicesOf(menu)[0])?.click();
  });
});

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("[data-opens]");
  const menu = button instanceof HTMLElement && document.getElementById(button.dataset.opens ?? "");
  if (!menu) return;
  const holder = button.closest("[data-record]");
  open(menu, holder instanceof HTMLElement ? [holder] : selectedRows(), button);
});

/** The changes that can be made to the selected rows, or else the focused one, or else the page's own record. */
export function changesInReach() {
  const row = focusedRow();
  const holders = selectedRows().length > 0 ? selectedRows() : row ? [row] : all(HTMLElement, "section[data-record]");
  const menus = all(HTMLElement, ".field-menu").filter(({ dataset }) => holders[0]?.dataset.record && dataset.for === holders[0].dataset.kind);
  const rowTitles = holders.flatMap((holder) => all(HTMLElement, ".lead > a", holder)).map((link) => link.textContent).join(", ");
  return menus.map((menu) => ({ key: menu.dataset.key, title: menu.dataset.title ?? "", rowTitles, start: () => open(menu, holders) }));
}

addEventListener("keydown", (event) => {
  const key = shortcut(event);
  const change = key && !covered() && changesInReach().find((each) => each.key === key);
  if (!change) return;
  event.preventDefault();
  change.start();
});
