// What the suites about a slow server share.
import { api, origin } from "./harness.mjs";

/**
 * Keeps back the page's requests whose address starts with a path. The function that this gives lets them through, or aborts them,
 * in order, and gives the page time to act on each.
 */
export async function hold(page, path, outcome = "fallback") {
  let held = [];
  const isHeld = (url) => url.href.startsWith(origin + path);
  await page.route(isHeld, (route) => (held ? held.push(route) : route[outcome]()));
  // Requests that start straight after the first route is set can slip past it.
  await page.evaluate(() => fetch("/healthz"));
  return async () => {
    while (held.length > 0) {
      await held.shift()[outcome]();
      await page.waitForTimeout(500); // long enough for a write that must not come
    }
    held = undefined;
  };
}

export const newTask = (fields) => api("POST", "/tasks", { title: "Shorten the outro", ...fields });
export const reread = (task) => api("GET", `/tasks/${task.id}`);
