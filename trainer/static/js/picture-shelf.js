// Screenshots that wait to be checked. They stay on this device, for their own account and for a day at most.

export const PAGE = "/hands/screenshots/";
export const MOST_PICTURES = 200;
export const MOST_BYTES = 10_000_000; // as in solver/pictures/files.py

const DATABASE = "setwise-pictures";
const SHARED = "shared-pictures"; // the cache in which offline/worker.js leaves what another app shared
const SENT = "picture-sent";
const SAVED = "picture-saved";
const KEPT_MS = 24 * 3600 * 1000;

const account = document.querySelector('meta[name="account"]')?.content;

function within(use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(DATABASE);
    opening.onupgradeneeded = () => opening.result.createObjectStore("pictures", { keyPath: "id" });
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("pictures", "readwrite");
      const request = use(transaction.objectStore("pictures"));
      transaction.oncomplete = () => resolve(request?.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

export const remove = (...ids) => within((store) => ids.map((id) => store.delete(id)).at(-1));

/** Adds to a picture that is still here. */
export const note = (id, fields) =>
  within((store) => {
    store.get(id).onsuccess = ({ target }) => target.result && store.put({ ...target.result, ...fields });
  });

/** Safari's private tabs store bytes, but no files. */
export async function add(files) {
  const addedAt = Date.now();
  for (const [at, file] of files.toSorted((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true })).entries()) {
    const id = addedAt * MOST_PICTURES + at;
    const bytes = await file.slice(0, file.size > MOST_BYTES ? 0 : file.size).arrayBuffer();
    await within((store) => store.put({ id, account, addedAt, name: file.name, type: file.type, size: file.size, bytes }));
  }
}

export async function takeShared() {
  if (!(await globalThis.caches?.has(SHARED))) return;
  const responses = await (await caches.open(SHARED)).matchAll();
  const fileOf = async (response, at) => new File([await response.blob()], `Picture ${at + 1}`, { type: response.headers.get("Content-Type") });
  await add(await Promise.all(responses.slice(0, MOST_PICTURES).map(fileOf)));
  await caches.delete(SHARED);
}

/** The latest lot comes first, in its own order. */
export async function waiting() {
  const all = await within((store) => store.getAll());
  const saved = Number(sessionStorage.getItem(SAVED));
  const isStale = (picture) => picture.id === saved || picture.account !== account || Date.now() - picture.addedAt > KEPT_MS;
  await remove(...all.filter(isStale).map(({ id }) => id));
  return all.filter((picture) => !isStale(picture)).sort((a, b) => b.addedAt - a.addedAt || a.id - b.id);
}

/** A picture goes only once the server has said that its hand is saved, so a failed request loses nothing. */
export const markSent = (id) => (id ? sessionStorage.setItem(SENT, id) : sessionStorage.removeItem(SENT));

export function removeSent() {
  const id = Number(sessionStorage.getItem(SENT));
  markSent(null);
  if (id) sessionStorage.setItem(SAVED, String(id)); // in case the page is left before it has gone
  return id ? remove(id) : null;
}
