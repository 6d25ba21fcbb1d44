// The service worker. The network always comes first, and stored files stand in only where it fails.
// The server puts RELEASE before this text. Answers are in IndexedDB, which no release touches.

const APP = `app-${RELEASE.name}`;
const SHARED = "shared-pictures";
const [SHELL, COURSE] = RELEASE.files;
const PLAYED = /^\/(practice\/\d+\/|offline\/)?$/;
const PLAY_FORMS = /^\/(practice|homework\/\d+)\/start\/$/;
const PATIENCE_MS = 10000; // a phone that loses its signal may never report the failure

const storedPages = new Set(); // clients that were given a stored page, whose files must be of the same release

addEventListener("install", (event) => {
  const fresh = RELEASE.files.map((url) => new Request(url, { cache: "no-cache" }));
  event.waitUntil(caches.open(APP).then((cache) => cache.addAll(fresh)).then(() => skipWaiting()));
});

addEventListener("activate", (event) => {
  const dropOthers = (names) => Promise.all(names.filter((name) => name !== APP && name !== SHARED).map((name) => caches.delete(name)));
  event.waitUntil(caches.keys().then(dropOthers).then(() => clients.claim()));
});

addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname, search } = new URL(request.url);
  if (origin !== location.origin) return;
  if (request.method === "POST" && search === "?shared") {
    event.respondWith(shared(request, pathname));
  } else if (request.method !== "GET") {
    if (request.mode === "navigate") event.respondWith(form(request, pathname));
  } else if (request.mode === "navigate") {
    event.respondWith(page(event, pathname));
  } else if (RELEASE.files.includes(pathname)) {
    event.respondWith(file(event, pathname));
  }
});

/** A proxy's word that Setwise is down counts as no reply. Setwise's own 503 is known by its policy header. */
async function reach(request) {
  const response = await fetch(request);
  const isOwn = response.status === 503 && response.headers.has("Content-Security-Policy");
  if (response.status >= 502 && !isOwn) throw new Error(`A proxy answered ${response.status}.`);
  return response;
}

/** The offline page is told which form was not sent, and does what it can of that. */
async function form(request, path) {
  const copy = PLAY_FORMS.test(path) ? request.clone() : null;
  try {
    return await reach(request);
  } catch {
    const fields = await copy?.formData();
    const wish = ["misses", "retry"].find((name) => fields?.has(name)) ?? "";
    return Response.redirect(`${SHELL}?${new URLSearchParams({ unsent: path, wish })}`, 303);
  }
}

/** Pictures from another app's Share button wait here for the page that reads them. */
async function shared(request, path) {
  const [cache, fields] = await Promise.all([caches.open(SHARED), request.formData()]);
  for (const picture of fields.getAll("pictures")) await cache.put(`${path}${crypto.randomUUID()}`, new Response(picture));
  return Response.redirect(path, 303);
}

async function page(event, path) {
  const tooSlow = new Promise((_, reject) => PLAYED.test(path) && setTimeout(reject, PATIENCE_MS));
  try {
    return await Promise.race([reach(event.request), tooSlow]);
  } catch {
    storedPages.add(event.resultingClientId);
    const shell = await stored(APP, SHELL);
    return shell ? ((await lessonPage(new URL(event.request.url), shell.headers)) ?? shell) : Response.error();
  }
}

async function lessonPage({ pathname, search }, headers) {
  const step = (await (await stored(APP, COURSE)).json())[pathname + (search || "?step=1")];
  const kept = ["Content-Type", "Content-Security-Policy"].map((name) => [name, headers.get(name)]);
  return step && new Response(step.page, { headers: Object.fromEntries(kept) });
}

async function file({ request, clientId }, path) {
  const kept = storedPages.has(clientId) && (await stored(APP, path));
  return kept || reach(request).catch(async () => (await stored(APP, path)) ?? Response.error());
}

const stored = (cacheName, path) => caches.match(path, { cacheName, ignoreVary: true });
