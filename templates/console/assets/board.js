// @ts-check
// A board's cards are dragged, or moved with keys, from lane to lane. Cards are rows too, and so have a list's keys and menus.
import { all, enhance, shortcut } from "./dom.js";
import { refresh, writeInTurn } from "./inplace.js";
import { covered, focusedRow, focusRow } from "./rows.js";
import { afterOwnWrites } from "./versions.js";

const [board] = all(HTMLElement, "#board");
const lanes = () => all(HTMLElement, "[data-lane]");
const cardsIn = (/** @type {Element} */ lane) => all(HTMLElement, ".ticket", lane);
const laneOf = (/** @type {Element} */ card) => lanes().findIndex((lane) => lane.contains(card));

// Firefox follows a drop with a click on the card, which would open it.
const clickAfterDrop = 100;
let droppedAt = -Infinity;
addEventListener("click", (event) => {
  if (event.timeStamp - droppedAt > clickAfterDrop || !(event.target instanceof Element) || !event.target.closest(".ticket")) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

/**
 * Each move starts from the lane that the earlier writes left the card in.
 * @param {HTMLElement} card
 * @param {(card: HTMLElement) => HTMLElement | undefined} target
 */
function move({ id, dataset: { record } }, target) {
  const { url, input = "" } = board.dataset;
  return writeInTurn(() => {
    const holder = document.getElementById(id);
    const status = holder && target(holder)?.dataset.lane;
    return status && record && url ? { url, fields: { record: afterOwnWrites(url, { holder, record }), [input]: status } } : undefined;
  });
}

enhance(HTMLElement, "#board:not([data-url='']) [data-lane]", (lane) => {
  Sortable.create(lane, {
    group: "board", sort: false, draggable: "[data-record]", animation: 120,
    // Pointer events in place of the browser's own dragging, which differs between browsers and would drag a card's link.
    forceFallback: true, fallbackOnBody: true, fallbackTolerance: 5, scrollSensitivity: 50,
    // A finger scrolls unless it rests on the card first.
    delay: 250, delayOnTouchOnly: true, touchStartThreshold: 8,
    async onEnd({ item, from, to, oldIndex }) {
      droppedAt = performance.now();
      if (from === to) return;
      // A redraw takes this mark off. If the server could not be reached, none came, and the card goes back to where it was drawn.
      item.dataset.drawnAt ??= `${lanes().indexOf(from)} ${oldIndex}`;
      await move(item, () => to);
      if (!item.dataset.drawnAt || !item.isConnected) return;
      const [home, at] = item.dataset.drawnAt.split(" ").map(Number);
      lanes()[home].insertBefore(item, [...lanes()[home].children].filter((card) => card !== item)[at] ?? null);
    },
  });
});

/** Goes to the card at the same height in the next lane that has any. */
function goSideways(/** @type {HTMLElement} */ card, /** @type {number} */ by) {
  const at = laneOf(card);
  const further = by > 0 ? lanes().slice(at + 1) : lanes().slice(0, at).reverse();
  const cards = further.map(cardsIn).find((found) => found.length > 0) ?? [];
  focusRow(cards[cardsIn(lanes()[at]).indexOf(card)] ?? cards.at(-1));
}

addEventListener("keydown", async (event) => {
  const key = shortcut(event);
  if (!board || !key.startsWith("Arrow") || covered()) return;
  const card = focusedRow();
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!card && (event.target === document.body || event.target === board) && cardsIn(board).length > 0) {
    event.preventDefault();
    return focusRow(cardsIn(board)[0]);
  }
  if (!card || !by) return;
  event.preventDefault();
  if (!event.shiftKey) return goSideways(card, by);
  if (event.repeat) return;
  await move(card, (current) => lanes()[laneOf(current) + by]);
  focusedRow()?.scrollIntoView({ block: "nearest", inline: "nearest" });
});

board?.addEventListener("click", (event) => {
  const more = event.target instanceof Element && event.target.closest("[data-more]");
  if (!(more instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const [lane] = all(HTMLElement, "[data-lane]", more.closest(".lane") ?? board);
  const shown = cardsIn(lane).length;
  history.replaceState(history.state, "", more.href);
  void refresh().then(() => focusRow(cardsIn(lane)[shown]));
});
