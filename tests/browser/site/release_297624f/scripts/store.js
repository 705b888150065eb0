// What the learner has typed and passed, kept in the browser.

export const ROOT = new URL("..", import.meta.url);

// Several copies of the course may share a host.
const key = (name) => `kernellab:${ROOT.pathname}:${name}`;

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(key(name))) ?? {};
  } catch {
    return {};
  }
}

/** Returns false if the browser refuses to store it. */
export function remember(name, changes) {
  try {
    localStorage.setItem(key(name), JSON.stringify({ ...recall(name), ...changes }));
    return true;
  } catch {
    return false;
  }
}
