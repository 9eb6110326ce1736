// @ts-check
// Asks the server which records a reference could name.

/** @typedef {{value: string, label: string}} Choice */

/**
 * @param {string} source
 * @param {string} words
 * @returns {Promise<Choice[] | undefined>} nothing if the search failed
 */
export async function askForChoices(source, words) {
  const url = new URL(source, location.href);
  url.searchParams.set("q", words);
  try {
    const answer = await fetch(url);
    return answer.ok ? await answer.json() : undefined;
  } catch {
    return undefined;
  }
}
