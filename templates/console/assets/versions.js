// @ts-check
// A write names each record as "7@3": its id, and the version that the page shows. A person who is quicker than the server
// still sees the version from before their own last write, and that write must not count as someone else's.

/** The path and the name of each record that a write from this page has taken to its next version. @type {Set<string>} */
const passed = new Set();

/**
 * The name of a record after this page's own writes to it, and after nobody else's. A row that those writes took off the page keeps its
 * old name and is refused, since with a quicker answer the key would have gone to another row.
 * @param {string} path
 * @param {{holder: HTMLElement, record: string}} seen the element that showed the record when the person acted, and its name then
 */
export function afterOwnWrites(path, { holder, record }) {
  if (!holder.isConnected) return record;
  const [id, shown] = record.split("@");
  let version = Number(shown);
  while (passed.has(`${path} ${id}@${version}`)) version++;
  return `${id}@${version}`;
}

/** Notes a write that changed something. One of several records is left out, since its answer does not say which of them changed. */
export function noteOwnWrite(/** @type {string} */ url, /** @type {FormData} */ values) {
  const { pathname, searchParams } = new URL(url, location.href);
  const records = [...searchParams.getAll("record"), ...values.getAll("record")];
  if (records.length === 1) passed.add(`${pathname} ${records[0]}`);
}
