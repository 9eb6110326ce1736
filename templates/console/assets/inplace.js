// @ts-check
// Writes without leaving the page. The server answers with the same page, which is morphed into the open one.
import { all } from "./dom.js";
import { noteOwnWrite } from "./versions.js";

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
/** Where to undo the last write, if its notice was held back. @type {string | undefined} */
let heldBackUndo;
let awaitsRedraw = false;

/** Whether the page may not show the last write, because its answer was lost. */
export const mayBeBehind = () => awaitsRedraw;

const undoIn = (/** @type {ParentNode} */ page) => page.querySelector("#notices [formaction]")?.getAttribute("formaction") ?? undefined;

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
    awaitsRedraw = false;
    if (target === content && running?.method === "post" && !bringsNotice()) heldBackUndo = undoIn(fragment);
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

/**
 * @param {NonNullable<typeof running>} request
 * @param {string} url
 * @param {FormData} values
 */
async function send(request, url, values) {
  running = request;
  if (request.method === "post") [awaitsRedraw, heldBackUndo] = [true, undefined];
  try {
    await htmx.ajax(request.method, url, { source: content, target: content, select: "#content", selectOOB: "#act:morph,#in-place:morph", swap: "morph", values });
  } catch {
    if (request.method === "post") {
      request.settle(false);
      refuse(notices.dataset.unreachable ?? "");
    }
  }
  if (request.changed) noteOwnWrite(url, values);
  if (request.method === "post" && !request.saved) refusals++;
  running = undefined;
  return request.saved ?? false;
}

/** Requests go one at a time, so that an older page never replaces a newer one. */
let queue = Promise.resolve(false);

const here = () => location.pathname + location.search;

/** Draws the page afresh, and keeps its notice. */
export function refresh() {
  const url = here();
  return (queue = queue.then(() => send({ method: "get", settle: () => {}, refusalsSeen: refusals }, url, new FormData())));
}

// Leaving the page would drop the writes that still wait for their turn or their answer.
/** @type {Set<unknown>} */
const unanswered = new Set();
addEventListener("beforeunload", (event) => unanswered.size > 0 && event.preventDefault());

/**
 * @typedef {object} Write
 * @property {string} url
 * @property {FormData | Record<string, string | string[]>} fields
 * @property {boolean} [keepsKey] whether it has the key from before the earlier writes, so that a form that is sent twice is saved once
 */

/**
 * @param {Write} write
 * @param {FormData} seenTokens say who opened the page, and in which workspace, when the person acted
 */
function valuesOf({ fields, keepsKey }, seenTokens) {
  const values = fields instanceof FormData ? fields : new FormData();
  if (values !== fields) for (const [name, value] of Object.entries(fields)) for (const one of [value].flat()) values.append(name, one);
  for (const [name, value] of seenTokens) values.set(name, value);
  if (!keepsKey) values.set("once", new FormData(tokens).get("once") ?? "");
  values.set("back", here());
  return values;
}

/**
 * Writes in place, and tells whether that was saved.
 * @param {() => Write | undefined} decide runs once the page shows the answers to all earlier writes, and may find nothing left to do
 * @param {(saved: boolean) => void} [settle] runs just before the page is morphed
 */
export function writeInTurn(decide, settle = () => {}) {
  const refusalsSeen = refusals, seenTokens = new FormData(tokens);
  const answer = (/** @type {boolean} */ saved) => {
    unanswered.delete(answer);
    settle(saved);
  };
  unanswered.add(answer);
  return (queue = queue.then(() => {
    const decided = decide();
    if (decided) return send({ method: "post", settle: answer, refusalsSeen }, decided.url, valuesOf(decided, seenTokens));
    answer(false);
    return false;
  }));
}

/** Is writeInTurn for a write that is decided already. */
export const write = (/** @type {string} */ url, /** @type {Write["fields"]} */ fields) => writeInTurn(() => ({ url, fields }));

/** Takes back the last write. While that is on its way, the notice is still that of the one before. */
export function undo() {
  const offered = () => heldBackUndo ?? undoIn(document);
  const now = unanswered.size === 0 && offered();
  void writeInTurn(() => {
    const url = now || offered();
    return url ? { url, fields: {} } : undefined;
  });
}

/** What a control holds, as one text. */
const stateOf = (/** @type {HTMLInputElement} */ control) => `${control.checked} ${control.value}`;

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement) || !form.hasAttribute("data-in-place") || event.defaultPrevented) return;
  event.preventDefault();
  if (notices.contains(submitter)) return undo();
  if (submitter?.dataset.confirm && !confirm(submitter.dataset.confirm)) return;
  const sent = /** @type {HTMLInputElement[]} */ ([...form.elements].filter(isEdited)).map((control) => ({ control, state: stateOf(control) }));
  const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
  const decided = { url, fields: new FormData(form, submitter), keepsKey: true };
  // What was sent gives way to the server's answer, but for text that was refused, and whatever has changed since.
  void writeInTurn(() => decided, (saved) => {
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
