// The page that opens with no network: what is stored, one drill, or its summary.

import { cardsNode, element } from "../cards.js";
import { counted } from "./device.js";
import { StoredDrill, capital } from "./drill.js";
import { storedPack } from "./store.js";

const SHELL = "/offline/";
const GRADES = ["best", "good", "inaccuracy", "mistake", "blunder"];

const part = (name) => document.querySelector(`[data-${name}]`);

async function showList(drills) {
  const pack = await storedPack();
  const today = new Date().toLocaleDateString("sv", { timeZone: pack?.zone }); // as 2026-12-25
  const daily = drills.filter(({ drill }) => drill.day && drill.day <= today);
  // After more days away than were stored, any hands that are left will do.
  const todays = daily.find(({ drill }) => drill.day === today) ?? daily.findLast(({ session }) => session.question);
  const shown = [...(todays ? [todays] : []), ...drills.filter(({ drill }) => !drill.day)];
  const empty = element("p", { class: "notice" }, "No hands are stored for today. Open Today with a connection, and they will be.");
  part("drills").replaceChildren(...(shown.length ? shown.map(offer) : [empty]));
  part("reconnect").addEventListener("click", () => (location.pathname === SHELL ? location.assign("/") : location.reload()));
  part("stored-list").hidden = false;
}

function offer({ drill, session }) {
  const action = !session.question ? "See the summary" : session.answered ? "Continue" : "Start";
  return element(
    "section",
    { class: "panel stack" },
    element("h2", { class: "user-text" }, drill.title),
    element("p", { class: "muted" }, `${session.answered} of ${counted(session.total, "hand")} set.`),
    element("a", { class: "button primary large block", href: `${SHELL}#${drill.key}` }, action),
  );
}

function showSummary(stored) {
  const hands = stored.hands.filter((hand) => hand.question.reason !== "again");
  const graded = hands.filter(({ result }) => GRADES.includes(result.grade)).sort((a, b) => b.result.loss - a.result.loss);
  const misses = graded.filter(({ result }) => result.miss).length;
  const loss = graded.reduce((sum, { result }) => sum + result.loss, 0) / graded.length;
  const stat = (label, value) =>
    element("div", { class: "stat" }, element("span", { class: "stat-label" }, label), element("span", { class: "stat-value" }, value));
  const row = ({ question, result }) =>
    element(
      "li",
      {},
      cardsNode(question.hand, "sm"),
      element("span", { class: `grade ${result.grade}` }, capital(result.grade)),
      element("b", { class: "num small" }, (result.provisional ? "≈" : "") + result.loss.toFixed(2)),
    );
  const ungraded = hands.length - graded.length;
  const figures = [
    element("div", { class: "stats" }, stat("Points lost per decision", loss.toFixed(2)), stat("Best or good", `${graded.length - misses} of ${graded.length}`)),
    element("section", { class: "panel" }, element("h2", {}, "The hands"), element("ul", { class: "list" }, ...graded.map(row))),
  ];
  part("summary").replaceChildren(
    element("div", {}, element("p", { class: "eyebrow" }, stored.drill.title), element("h1", {}, misses || ungraded ? "Session complete" : "A clean session")),
    ...(ungraded ? [element("p", { class: "muted" }, `${counted(ungraded, "hand")} will be graded on upload.`)] : []),
    ...(graded.length ? figures : []),
    element("div", { class: "actions" }, element("a", { class: "button", href: "/" }, "Back to Today")),
  );
  part("summary").hidden = false;
}

async function play(stored) {
  const page = part("stored-drill");
  page.append(part("play").content);
  page.querySelector("h1").textContent = stored.drill.title;
  page.hidden = false;
  (await import("../session.js")).playStored(stored);
}

addEventListener("hashchange", () => location.hash !== "#main" && location.reload());

const drills = await StoredDrill.all();
const asked = drills.find(({ drill }) => location.hash === `#${drill.key}` || location.pathname === `/practice/${drill.id}/`);
if (!asked) showList(drills);
else if (asked.session.question) play(asked);
else showSummary(asked);
