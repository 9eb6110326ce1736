// @ts-check
// Writes without leaving the page. The server answers with the same page, which is morphed into the open one.
import { all } from "./dom.js";
import { afterOwnWrites, noteOwnWrite } from "./versions.js";

const [content] = all(HTMLElement, "#content");
const [notices] = all(HTMLElement, "#notices");
const [tokens] = all(HTMLFormElement, "#in-place");

/** Whether a person has changed a control since it was drawn. */
function isEdited(/** @type {Node} */ node) {
  if (node instanceof HTMLSelectElement) return node.selectedIndex !== Math.max(0, [...node.options].findLastIndex((option) => option.defaultSelected));
  if (node instanceof HTMLInputElement && ["checkbox", "radio"].includes(node.type)) return node.checked !== node.defaultChecked;
  return (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) && node.value !== node.defaultValue;
}

/** @type {{method: "get" | "post", settle: (saved: boolean) => void, saved?: boolean, changed?: boolean, refusalsSeen: number} | undefined} */
let running;
let refusals = 0;

/** A write that was already waiting when another was refused must not hide that refusal with its own success. */
const bringsNotice = () => running?.method === "post" && !(running.saved && refusals > running.refusalsSeen);

/** An edited form keeps its version and key too, or it would overwrite what its writer has not seen. */
function staysAsItIs(/** @type {Node} */ node) {
  if (node === notices) return !bringsNotice();
  if (node instanceof HTMLFormElement && node.matches("[method=post]:not([data-in-place])")) return [...node.elements].some(isEdited);
  if (node instanceof HTMLInputElement && ["checkbox", "radio"].includes(node.type)) return false;
  return isEdited(node) || (node instanceof Element && node.hasAttribute("data-keep"));
}

htmx.defineExtension("morph", {
  isInlineSwap: (style) => style === "morph",
  handleSwap(style, target, fragment) {
    if (style !== "morph" || !(target instanceof Element) || !(fragment instanceof DocumentFragment)) return false;
    const ticks = all(HTMLInputElement, "[type=checkbox], [type=radio]", target).filter(isEdited).map((box) => ({ box, checked: box.checked }));
    document.dispatchEvent(new Event("morphing"));
    Idiomorph.morph(target, fragment.firstElementChild, {
      callbacks: {
        beforeNodeMorphed: (node) => !staysAsItIs(node),
        beforeAttributeUpdated: (name) => name !== "open" && name !== "style",
      },
    });
    for (const { box, checked } of ticks) box.checked = checked;
    htmx.process(target);
    document.dispatchEvent(new Event("morphed"));
    return [];
  },
});

function refuse(/** @type {string} */ why) {
  notices.replaceChildren(all(HTMLTemplateElement, "#refusal")[0].content.cloneNode(true));
  all(HTMLElement, "span", notices)[0].textContent = why;
}

content.addEventListener("htmx:beforeSwap", (event) => {
  const { detail } = /** @type {CustomEvent<{xhr: XMLHttpRequest, shouldSwap: boolean, isError: boolean}>} */ (event);
  if (!running || event.target !== content) return;
  const arrival = new URL(detail.xhr.responseURL);
  const reportsWrite = arrival.searchParams.has("done");
  detail.isError = false;
  detail.shouldSwap = arrival.pathname === location.pathname && (detail.xhr.status === 200 || reportsWrite);
  if (running.method === "get") return;
  running.saved = reportsWrite && arrival.searchParams.get("done") !== "refused";
  running.changed = running.saved && arrival.searchParams.get("done") !== "0";
  running.settle(running.saved);
  if (detail.shouldSwap) return;
  if (reportsWrite) return location.assign(arrival);
  const problem = new DOMParser().parseFromString(detail.xhr.responseText, "text/html").querySelector("[role=alert]");
  refuse((arrival.pathname === "/login" ? notices.dataset.signedOut : problem?.textContent) ?? notices.dataset.unreachable ?? "");
});

const intoPage = { source: content, target: content, select: "#content", selectOOB: "#act:morph,#in-place:morph", swap: "morph" };

let queue = Promise.resolve(false);

/** Settles once the page shows the answer to every request so far. */
export const answered = () => queue;

/** Takes the records that a write names out of its address and its values, and puts them into the values at their present versions. */
function nameRecords(/** @type {URL} */ address, /** @type {FormData} */ values) {
  const records = [...address.searchParams.getAll("record"), ...values.getAll("record")].map((record) => afterOwnWrites(address.pathname, String(record)));
  address.searchParams.delete("record");
  values.delete("record");
  for (const record of records) values.append("record", record);
  return records;
}

/**
 * Requests go one at a time, so that an older page never replaces a newer one.
 * @param {"get" | "post"} method
 * @param {string} url
 * @param {FormData} values
 * @param {(saved: boolean) => void} settle
 */
function request(method, url, values, settle) {
  const refusalsSeen = refusals;
  return (queue = queue.then(async () => {
    const mine = (running = /** @type {NonNullable<typeof running>} */ ({ method, settle, refusalsSeen }));
    const address = new URL(url, location.href);
    const records = method === "post" ? nameRecords(address, values) : [];
    try {
      await htmx.ajax(method, address.pathname + address.search, { ...intoPage, values });
    } catch {
      if (method === "post") {
        settle(false);
        refuse(notices.dataset.unreachable ?? "");
      }
    }
    if (mine.changed) noteOwnWrite(address.pathname, records);
    if (method === "post" && !mine.saved) refusals++;
    running = undefined;
    return mine.saved ?? false;
  }));
}

const here = () => location.pathname + location.search;

/** Draws the page afresh, and keeps its notice. */
export const refresh = () => request("get", here(), new FormData(), () => {});

// Leaving the page would drop the writes that still wait for their turn or their answer.
/** @type {Set<FormData>} */
const unanswered = new Set();
export const isWriting = () => unanswered.size > 0;
addEventListener("beforeunload", (event) => isWriting() && event.preventDefault());

/**
 * Writes in place, and tells whether that was saved. Settle runs just before the page is morphed.
 * @param {string} url
 * @param {FormData | Record<string, string | string[]>} fields
 * @param {(saved: boolean) => void} [settle]
 */
export function write(url, fields, settle = () => {}) {
  const values = fields instanceof FormData ? fields : new FormData();
  if (values !== fields) for (const [name, value] of Object.entries(fields)) for (const one of [value].flat()) values.append(name, one);
  for (const [name, value] of new FormData(tokens)) values.set(name, value);
  values.set("back", here());
  unanswered.add(values);
  return request("post", url, values, (saved) => {
    unanswered.delete(values);
    settle(saved);
  });
}

/** What a control holds, as one text. */
const stateOf = (/** @type {HTMLInputElement} */ control) => `${control.checked} ${control.value}`;

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement) || !form.hasAttribute("data-in-place") || event.defaultPrevented) return;
  event.preventDefault();
  if (submitter?.dataset.confirm && !confirm(submitter.dataset.confirm)) return;
  const sent = /** @type {HTMLInputElement[]} */ ([...form.elements].filter(isEdited)).map((control) => ({ control, state: stateOf(control) }));
  // What was sent gives way to the server's answer, but for text that was refused, and whatever has changed since.
  void write(submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "", new FormData(form, submitter), (saved) => {
    for (const { control } of sent.filter(({ control, state }) => state === stateOf(control) && !control.hasAttribute("data-stays"))) {
      if (control instanceof HTMLSelectElement) for (const option of control.options) option.selected = option.defaultSelected;
      else if (["checkbox", "radio"].includes(control.type)) control.checked = control.defaultChecked;
      else if (saved) control.value = control.defaultValue;
    }
  });
});

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement && target.hasAttribute("data-send")) target.form?.requestSubmit();
});

notices.addEventListener("click", ({ target }) => target instanceof Element && target.closest("[data-dismiss]") && notices.replaceChildren());

// A page that the browser kept for Back may be out of date.
addEventListener("pageshow", ({ persisted }) => persisted && document.querySelector("[data-fresh]") && refresh());
