// On every page: installs the service worker, keeps the stored hands fresh, uploads answers and says what waits.

import { ApiError, api } from "../api.js";
import { element } from "../cards.js";
import { answers, answersOf, figures, packs, storedPack } from "./store.js";

const SIGN_OUT = "/accounts/logout/";
const SIGN_IN = "/accounts/login/";
const SAFARI_FORGETS = "Safari may clear this tab’s storage after seven days without a visit.";
const SIGNING_OUT = "setwise.signing-out";
const RETRY_MS = 15000;
const DEALING_MS = 5000;
const ANSWERS_AT_ONCE = 20;
const FIGURES_AT_ONCE = 5;

/** It tells of "stored" after a refresh, and of "uploaded" with the server's word on each answer. */
export const device = new EventTarget();
export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

// Empty for a visitor. The offline page names nobody, and goes by what is stored.
const signedIn = document.querySelector('meta[name="account"]')?.content;
const notice = element("p", { class: "notice small", role: "status", "data-waiting": "" });
let account;
let waiting = 0;
let news = [];
let obstacle = null;

export const ready = (async () => {
  const leaver = signedIn === "" ? sessionStorage.getItem(SIGNING_OUT) : null;
  sessionStorage.removeItem(SIGNING_OUT);
  if (leaver) indexedDB.deleteDatabase("setwise-pictures"); // those of picture-shelf.js
  const pack = await storedPack();
  const all = await answers.all();
  // An account whose sign-in merely ran out keeps its answers here until it is back, and their hands with them.
  const isAwaited = pack?.account !== leaver && all.some((each) => !each.sent && each.account === pack?.account);
  account = signedIn || (signedIn === undefined || isAwaited ? pack?.account : "");
  if (pack) await answers.put(all.filter((each) => !each.sent && !each.position).flatMap((each) => withPosition(each, pack)));
  if (pack && pack.account !== account) await Promise.all([packs.clear(), figures.clear()]);
  const others = all.filter((answer) => answer.account !== account);
  await answers.remove(others.filter((each) => each.sent || each.account === leaver).map((each) => each.client_id));
  if (signedIn === "") obstacle = new ApiError(401);
  await tell();
})().catch(() => {
  account ??= signedIn; // storage that failed now is tried again at each use
});

/** An answer kept by 1.1.0 has only its ticket, but the pack that it was set from is still here. */
function withPosition(answer, pack) {
  const hand = pack.drills.find(({ ticket }) => ticket === answer.ticket)?.hands[answer.place];
  return hand ? { ...answer, position: positionOf(hand) } : [];
}

export function positionOf({ position, question }) {
  const { rules, number, reason, why, ...fields } = question;
  return position ?? fields;
}

const unsent = async () => (await answersOf(account)).filter((answer) => !answer.sent);

async function tell() {
  waiting = (await unsent()).filter(({ finish }) => !finish).length;
  const lines = [...news];
  if (waiting) lines.push(`${counted(waiting, "answer")} waiting to upload.`, obstacle?.message ?? "");
  if (waiting && navigator.standalone === false) lines.push(SAFARI_FORGETS);
  const link = waiting && obstacle?.link && location.pathname !== SIGN_IN ? [" ", element("a", { href: obstacle.link.href }, obstacle.link.text)] : [];
  notice.replaceChildren(lines.join(" ").trim(), ...link);
  if (!lines.length) notice.remove();
  else if (!notice.isConnected) document.querySelector("main").prepend(notice);
}

/** An answer in a drill, the one that finishes a `lesson`, or the wish to `finish` a drill. */
export async function keep(answer) {
  if (!account || signedIn === "") return;
  await answers.put([{ ...answer, account, order: Date.now() }]);
  if (answer.sent) return;
  navigator.storage?.persist?.();
  news = [];
  await tell();
  upload();
}

/** One tab at a time, and in the order given. An answer stays until the server has spoken of it. */
async function upload() {
  const uploaded = await navigator.locks.request("upload", async () => {
    let count = 0;
    try {
      const nextBatch = async () => (await unsent()).slice(0, ANSWERS_AT_ONCE);
      for (let batch = await nextBatch(); batch.length; batch = await nextBatch()) {
        const lessons = batch.flatMap(({ lesson }) => lesson ?? []);
        const finished = batch.filter(({ finish }) => finish).map(({ ticket }) => ticket);
        const sets = batch.filter(({ board }) => board);
        const replies = await api("/offline/answers/", { account, lessons, finished, answers: sets }, { retries: 1 });
        const resultOf = (each) => replies.find(({ client_id }) => client_id === each.client_id)?.result ?? each.result;
        const sent = Date.now();
        count += batch.length;
        await answers.put(batch.map((each) => ({ ...each, sent, result: resultOf(each) })));
        news = [...new Set([...news, ...replies.flatMap((reply, at) => newsOf(reply, sets[at]))])];
        device.dispatchEvent(new CustomEvent("uploaded", { detail: replies }));
      }
      obstacle = null;
    } catch (error) {
      obstacle = error.status ? error : null;
    }
    return count;
  });
  await tell();
  if (uploaded && !waiting) refresh();
}

function newsOf({ refused, stands, assigned }, set) {
  if (refused) return [`An answer could not be counted. ${refused}`];
  if (set.assigned && !assigned) return ["An assignment is no longer there, so your answer counts as your own practice."];
  return stands ? [] : ["You had already set a hand elsewhere, and that answer stands."];
}

/** Stores the hands anew. If it fails, what was stored before still serves. */
async function refresh() {
  await navigator.serviceWorker.ready;
  await navigator.locks.request("refresh", () => store().catch(againIfDealing));
}

/** A worker deals the hands where that is slow. */
function againIfDealing(error) {
  if (error.code === "preparing") setTimeout(() => refresh(), DEALING_MS);
}

async function store() {
  if ((await unsent()).length) return; // the pack that they were set from must stay
  const asked = Date.now();
  const pack = await api("/offline/pack/", {});
  if (pack.account !== account || (await unsent()).length) return;
  await packs.put([pack]);
  await answers.remove((await answersOf(account)).filter(({ sent }) => sent < asked).map((each) => each.client_id));
  device.dispatchEvent(new Event("stored"));
  const have = new Set(await figures.keys());
  for (const { ticket, hands } of pack.drills) {
    const lacking = hands.filter((hand) => hand.figures && !hand.result && !have.has(hand.figures));
    for (let from = 0; from < lacking.length; from += FIGURES_AT_ONCE) {
      const places = lacking.slice(from, from + FIGURES_AT_ONCE).map((hand) => hand.place);
      await figures.put(await api("/offline/figures/", { ticket, places }));
    }
  }
  const wanted = new Set(pack.drills.flatMap(({ hands }) => hands.map((hand) => handOf(hand.figures))));
  await figures.remove([...have].filter((name) => !wanted.has(handOf(name))));
  const count = pack.drills.flatMap(({ hands }) => hands).filter((hand) => !hand.result).length;
  document.documentElement.dataset.storedHands = count;
  if (count) document.querySelector("[data-stored]")?.replaceChildren(`${counted(count, "hand")} stored on this device.`);
}

/** A name of figures ends in their version. */
const handOf = (name) => name?.replace(/\.\d+$/, "");

/** The newest that the device has for a hand. */
export async function figuresFor(hand) {
  if (!hand.figures) return undefined;
  const version = (name) => Number(name.split(".").at(-1));
  const names = (await figures.keys()).filter((name) => handOf(name) === handOf(hand.figures));
  return names.length ? figures.get(names.sort((a, b) => version(b) - version(a))[0]) : undefined;
}

document.addEventListener("submit", (event) => {
  if (event.target.getAttribute("action") !== SIGN_OUT) return;
  const warning = `${counted(waiting, "answer")} on this device will be lost if you sign out before the upload. Sign out anyway?`;
  if (waiting && !confirm(warning)) event.preventDefault();
  else sessionStorage.setItem(SIGNING_OUT, account); // the next page clears the device, if the sign-out went through
});

ready.then(async () => {
  if (!account || signedIn === "") return;
  navigator.serviceWorker.register("/service-worker.js").catch(() => {}); // the next page tries again
  // Storage that does not open now is tried again at the next turn.
  const hasUnsent = async () => (await unsent().catch(() => [])).length > 0;
  const retry = async () => (await hasUnsent()) && upload();
  addEventListener("online", retry);
  document.addEventListener("visibilitychange", retry);
  setInterval(retry, RETRY_MS);
  if (await hasUnsent()) upload();
  else if (signedIn && (location.pathname === "/" || document.querySelector("[data-drill]"))) refresh();
});
