// @ts-check
// When Back loads a form anew, a browser puts the old text into the new page, whose version and key say nothing of that
// text. So a form forbids this with autocomplete=off, and is allowed it here only together with its old version and key.

for (const form of document.querySelectorAll("form[method=post][autocomplete=off]")) {
  const hidden = [...form.querySelectorAll("input")].filter(({ type }) => type === "hidden");
  const guards = hidden.filter(({ name }) => name === "once" || name === "version" || name.startsWith("was."));
  // Another user's text must not come back.
  const key = `${form.getAttribute("action")} ${hidden.find(({ name }) => name === "opened.by")?.value}`;
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const kept = history.state?.[key];
  if (kept && arrival?.type === "back_forward") {
    for (const guard of guards) guard.value = kept[guard.name] ?? guard.value;
    form.removeAttribute("autocomplete");
    continue;
  }
  if (kept) history.replaceState({ ...history.state, [key]: null }, ""); // a reload starts afresh
  const keep = () => {
    if (!form.hasAttribute("autocomplete")) return;
    history.replaceState({ ...history.state, [key]: Object.fromEntries(guards.map(({ name, value }) => [name, value])) }, "");
    form.removeAttribute("autocomplete");
  };
  form.addEventListener("input", keep);
  form.addEventListener("submit", keep);
}

