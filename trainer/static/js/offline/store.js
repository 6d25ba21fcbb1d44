// What the device keeps, in IndexedDB: the pack of hands, each hand's figures, and the answers given here.

const KEYS = { packs: "account", figures: "name", answers: "client_id" };

let opening;

function open() {
  return (opening ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("setwise", 1);
    request.onupgradeneeded = () => {
      for (const [name, keyPath] of Object.entries(KEYS)) request.result.createObjectStore(name, { keyPath });
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  }));
}

/** Resolves once the change is written. */
async function within(name, mode, use) {
  const transaction = (await open()).transaction(name, mode);
  const request = use(transaction.objectStore(name));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request?.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

const shelf = (name) => ({
  all: () => within(name, "readonly", (store) => store.getAll()),
  keys: () => within(name, "readonly", (store) => store.getAllKeys()),
  get: (key) => within(name, "readonly", (store) => store.get(key)),
  put: (rows) => within(name, "readwrite", (store) => rows.forEach((row) => store.put(row))),
  remove: (keys) => within(name, "readwrite", (store) => keys.forEach((key) => store.delete(key))),
  clear: () => within(name, "readwrite", (store) => store.clear()),
});

export const packs = shelf("packs");
export const figures = shelf("figures");
export const answers = shelf("answers");

/** A device holds one account's pack at most. */
export const storedPack = async () => (await packs.all())[0];

/** Oldest first. One has `sent` once the server has it, and is kept until a newer pack tells of it. */
export async function answersOf(account) {
  return (await answers.all()).filter((answer) => answer.account === account).sort((a, b) => a.order - b.order);
}
