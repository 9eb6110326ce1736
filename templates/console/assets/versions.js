// @ts-check
// A write names each record as "7@3": its id, and the version that the page shows. A person who is quicker than the server
// still sees the version from before their own last write, and that write must not count as someone else's.

/** The address and the name of each record that a write from this page has taken to its next version. @type {Set<string>} */
const passed = new Set();

/** The name of a record after this page's own writes to it, and after nobody else's. */
export function afterOwnWrites(/** @type {string} */ path, /** @type {string} */ record) {
  const [id, shown] = record.split("@");
  let version = Number(shown);
  while (passed.has(`${path} ${id}@${version}`)) version++;
  return `${id}@${version}`;
}

/** Notes a write that changed something, once its page is drawn. Of several records, those that it left alone are still shown as they were. */
export function noteOwnWrite(/** @type {string} */ path, /** @type {string[]} */ records) {
  const changed = records.filter((record) => records.length === 1 || !document.querySelector(`[data-record="${record}"]`));
  for (const record of changed) passed.add(`${path} ${record}`);
}
