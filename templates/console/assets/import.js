// @ts-check
// The import's pages work without this. It sends files as they are dropped, and checks each answer as it is given.
import { all } from "./dom.js";

for (const input of all(HTMLInputElement, "[data-chooser] [type=file]")) {
  const [busy] = all(HTMLElement, "[data-chooser] .busy");
  const zone = input.closest(".drop");
  // The browser's own button speaks the browser's language. It is needed only to show the files, which are now sent at once.
  input.classList.add("unseen");
  const send = () => {
    if (!input.files?.length) return;
    busy.textContent = busy.dataset.text ?? "";
    input.form?.requestSubmit();
  };
  input.addEventListener("change", send);
  // After Back, choosing the same files must count as a change.
  addEventListener("pageshow", ({ persisted }) => persisted && (input.value = busy.textContent = ""));
  // The whole window takes files, since a near miss would make the browser open them instead.
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone?.classList.add("over");
  });
  addEventListener("dragleave", () => zone?.classList.remove("over"));
  addEventListener("drop", (event) => {
    zone?.classList.remove("over");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    input.files = event.dataTransfer.files;
    send();
  });
}

for (const form of all(HTMLFormElement, "form[data-check]")) {
  /** @type {AbortController | undefined} */
  let checking;
  /** The id of a button that was pressed during the check, when the form cannot be sent. */
  let pressed = "";
  form.addEventListener("submit", ({ submitter }) => (pressed = (checking && submitter?.id) || ""));
  const check = async () => {
    checking?.abort();
    pressed = "";
    const { signal } = (checking = new AbortController());
    form.setAttribute("aria-busy", "true");
    const body = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
    const answer = await fetch(form.dataset.check ?? "", { method: "POST", body, signal }).catch(() => undefined);
    const text = await answer?.text().catch(() => "");
    if (signal.aborted) return;
    checking = undefined;
    form.removeAttribute("aria-busy");
    const fresh = new DOMParser().parseFromString(text ?? "", "text/html").getElementById(form.id);
    // Any other page, such as the one to sign in, is for the browser to show.
    if (!fresh || !answer) return form.requestSubmit(all(HTMLButtonElement, "#check")[0]);
    // The server may open a part, but one that the person has opened stays so.
    for (const { id } of all(HTMLDetailsElement, "details[open]", form)) fresh.querySelector(`[id="${id}"]`)?.setAttribute("open", "");
    Idiomorph.morph(form, fresh, { callbacks: {} });
    history.replaceState(history.state, "", answer.url);
    if (pressed) document.getElementById(pressed)?.click(); // there is no button to import once the check finds a problem
  };
  form.addEventListener("change", check);
  document.body.classList.add("checks-answers");
}
