// @ts-check
// The search box of a reference that has more choices than a form offers at once.
import { askForChoices } from "./choices.js";
import { all, enhance } from "./dom.js";

/** @typedef {import("./choices.js").Choice} Choice */

/**
 * @param {HTMLSelectElement} select
 * @param {Choice[]} choices
 */
function offerOptions(select, choices) {
  for (const option of [...select.options]) if (option.value && !option.selected) option.remove();
  for (const { value, label } of choices) if (value !== select.value) select.add(new Option(label, value));
  select.size = Math.min(Math.max(select.length, 2), 8);
}

/**
 * @param {HTMLElement} chips
 * @param {Choice[]} choices
 */
function offerNames(chips, choices) {
  const boxes = all(HTMLInputElement, "input", chips);
  for (const box of boxes) if (box.parentElement) box.parentElement.hidden = !box.checked && !choices.some(({ value }) => value === box.value);
  for (const { value, label } of choices.filter(({ value }) => !boxes.some((box) => box.value === value))) {
    const chip = Object.assign(document.createElement("label"), { className: "choice" });
    chip.append(Object.assign(document.createElement("input"), { type: "checkbox", name: boxes[0].name, value }), label);
    chips.append(chip);
  }
}

enhance(HTMLInputElement, "[data-find]", (search) => {
  const field = search.parentElement ?? undefined;
  const [select] = all(HTMLSelectElement, "select", field);
  const [chips] = all(HTMLElement, ".chips", field);
  /** @type {Choice[]} */
  let found = [];
  const failure = Object.assign(document.createElement("p"), { className: "problem", role: "alert", textContent: search.dataset.failed });
  let pending = Promise.resolve();
  const find = async (/** @type {string} */ words) => {
    if (words !== search.value) return;
    const answer = await askForChoices(search.dataset.find ?? "", words);
    // A failed search has found nothing, or Enter would take what other words found.
    found = answer ?? [];
    if (!answer) return search.after(failure);
    failure.remove();
    if (select) offerOptions(select, found);
    else offerNames(chips, found);
  };
  // Text in the box means that nothing was picked. The server settles that of a box with a name; any other holds its form back.
  const check = () => search.setCustomValidity(!search.name && search.value.trim() ? (search.dataset.unpicked ?? "") : "");
  const picked = () => {
    search.value = "";
    check();
  };
  search.addEventListener("input", () => {
    const words = search.value;
    check();
    // One request at a time, so that a slow answer never replaces a newer one.
    pending = pending.then(() => find(words));
  });
  search.addEventListener("keydown", async (event) => {
    if ((event.key !== "Enter" && event.key !== "ArrowDown") || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const searchAtKey = pending;
    await searchAtKey;
    if (pending !== searchAtKey) return; // more was typed meanwhile
    if (select && search.value && found.length > 0) {
      select.value = found[0].value;
      picked();
    }
    if (select && event.key === "Enter") select.removeAttribute("size");
    if (document.activeElement !== search) return; // the person has gone on, and their keys must follow them
    (select ?? all(HTMLInputElement, "label:not([hidden]) input", chips)[0])?.focus();
  });
  (select ?? chips).addEventListener("input", picked);
  // Picking the option that is chosen already changes nothing, and so is no input.
  select?.addEventListener("click", ({ target }) => target instanceof HTMLOptionElement && picked());
});
