// A drill: each answer brings its feedback and the next hand, so moving on never waits for the server.

import { api } from "./api.js";
import { Board } from "./board.js";
import { element, sameBoard } from "./cards.js";
import { Feedback } from "./feedback.js";

const MOST_MARKS = 40;
const FEWEST_ENDLESS_MARKS = 20;
const LONGEST_THOUGHT = 3600; // seconds; beyond it the player was away
const HURRY_AT = 3;
const CLOCKS = "drill-clocks";
const MOST_CLOCKS = 10;
const REASONS = { review: "Review", again: "Once more", retry: "Retry" };

const part = (name) => document.querySelector(`[data-${name}]`);

let session = JSON.parse(document.getElementById("session").textContent);
let question;
let shownAt;
let ticker;

const feedback = new Feedback((graded) => update(graded.session));
const board = new Board(part("board"), { graded: true, onSubmit: check, onNext: next });

function next() {
  history.replaceState(null, "", location.pathname);
  if (!session.question) return location.reload(); // the same address now shows the summary
  question = session.question;
  feedback.clear();
  board.load(question);
  drawWhy();
  drawProgress(true);
  shownAt = firstShown();
  startClock();
}

async function check(set) {
  const seconds = elapsed();
  const timed = session.clock || seconds < LONGEST_THOUGHT;
  const answer = { board: set, number: question.number, seconds: timed ? Math.min(seconds, LONGEST_THOUGHT) : undefined };
  let graded;
  try {
    // The number makes a second try count once.
    graded = await api(`/api/v1/drills/${session.id}/answers/?html=1`, answer, { retries: 2 });
  } catch (error) {
    if (error.status === 409) return location.reload(); // another tab has ended the drill
    board.unlock();
    board.showError(error.status === 0 ? `${error.message} Your cards are still here.` : error);
    return;
  }
  clearInterval(ticker);
  showFeedback(graded, graded.session);
  if (!sameBoard(graded.yours.board, set)) {
    board.showError("You had already set this hand elsewhere. That answer stands, and this is its grade.");
  }
}

/** The address names the answer, so that a reload brings its feedback back. */
function showFeedback(graded, latest) {
  history.replaceState(null, "", `?answer=${graded.id}`);
  feedback.show(graded, `/api/v1/answers/${graded.id}/?html=1`);
  update(latest);
}

function resume({ question: asked, graded }) {
  question = asked;
  board.load(question, { placed: graded.yours.board });
  drawWhy();
  showFeedback(graded, session);
}

/** A clocked hand's time runs on through a reload. */
function firstShown() {
  const now = Date.now();
  if (!session.clock) return now;
  try {
    const clocks = JSON.parse(localStorage.getItem(CLOCKS) ?? "[]");
    const [, number, at] = clocks.find(([id]) => id === session.id) ?? [];
    if (number === question.number) return at;
    const others = clocks.filter(([id]) => id !== session.id).slice(-MOST_CLOCKS);
    localStorage.setItem(CLOCKS, JSON.stringify([...others, [session.id, question.number, now]]));
  } catch {
    // A browser may forbid storage, and then the clock starts afresh.
  }
  return now;
}

function update(latest) {
  session = latest;
  drawProgress(false);
  board.offerNext(session.question ? (session.whole_hand ? "Next street" : "Next hand") : "See summary");
}

function drawWhy() {
  const chip = (text, tone) => element("span", { class: `chip ${tone}` }, text);
  const [game, ...house] = question.rules;
  const rules = house.map((rule) => chip(rule, "warn"));
  // A room's several rules would push the board off a phone's screen.
  const folded = element("details", {}, element("summary", { class: "chip warn" }, `${rules.length} house rules`), ...rules);
  part("why").replaceChildren(
    chip(game, "plain"),
    ...(rules.length > 1 ? [folded] : rules),
    ...(question.reason in REASONS ? [chip(REASONS[question.reason], "accent")] : []),
    ...(question.why ? [element("span", {}, question.why)] : []),
  );
}

function drawProgress(isPlacing) {
  const { answered, total, marks } = session;
  const number = answered + (isPlacing ? 1 : 0);
  part("count").textContent = total ? `${number} of ${total}` : `Hand ${number}`;
  const toCome = total ? total - answered : Math.max(1, FEWEST_ENDLESS_MARKS - answered);
  const ahead = Array.from({ length: Math.min(toCome, MOST_MARKS) }, (_, at) => (isPlacing && !at ? "now" : ""));
  part("marks").replaceChildren(...[...marks, ...ahead].map((name) => element("i", { class: name })));
}

function elapsed() {
  return Math.max(0, Math.round((Date.now() - shownAt) / 100) / 10);
}

function startClock() {
  if (!session.clock) return;
  const clock = part("clock");
  const tick = () => {
    const left = Math.ceil(session.clock - elapsed());
    clock.textContent = left > 0 ? `${left} s` : "Over time";
    clock.classList.toggle("warn", left > 0 && left <= HURRY_AT);
    clock.classList.toggle("bad", left <= 0);
  };
  clock.hidden = false;
  tick();
  ticker = setInterval(tick, 200);
}

if (session.reading) resume(session.reading);
else next();
