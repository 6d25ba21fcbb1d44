// A drill as the device has it: the server's hands and grades, with the answers given here laid over them.

import { boardNode, cardsNode, element, keyOf, splitCards, splitRows } from "../cards.js";
import { device, figuresFor, keep, positionOf, ready } from "./device.js";
import { answers, answersOf, storedPack } from "./store.js";
import { relabel, relabelBack, suitsOnto } from "./suit-maps.js";

export { device };

const LEAST_NEW = 70; // percent of a daily session, as on the server
const UNGRADED = { grade: "ungraded", miss: false };
const ONCE_MORE = { reason: "again", why: "You missed this one earlier in the session. Here it is once more." };

const RETRY = { reason: "retry", why: "A miss that you asked to retry." };

export const gradeName = (mark) => (mark === "unsure" ? "Too close to call" : mark[0].toUpperCase() + mark.slice(1));
const isAgain = (hand) => hand.question.reason === "again";

export class StoredDrill {
  #kept;

  /** `kept` is all that the device holds for the account, and is shared between its drills. */
  constructor(drill, kept) {
    this.drill = drill;
    this.#kept = kept;
  }

  get #given() {
    return this.#kept.filter((answer) => answer.drill === this.drill.key);
  }

  /** A drill of the misses in these drills, which exists only on the device. */
  static ofMisses(drills, key, title) {
    const missed = drills.flatMap((each) =>
      each.hands.filter((hand) => hand.result?.miss && !isAgain(hand)).map((hand) => ({ ...hand, ticket: each.drill.ticket })),
    );
    const hands = missed.map((hand, at) => ({ ...hand, result: null, question: { ...hand.question, ...RETRY, number: at + 1 } }));
    return hands.length ? new StoredDrill({ key, title, hands, isRetry: true }, drills[0].#kept) : undefined;
  }

  get retry() {
    return this.drill.isRetry ? undefined : StoredDrill.ofMisses([this], `retry-${this.drill.key}`, "Retry my misses");
  }

  get isEnded() {
    return this.#given.some(({ finish }) => finish);
  }

  /** Ends it early. The server is told after the answers. */
  async finish() {
    const { key, ticket, isRetry } = this.drill;
    await keep({ client_id: `finish-${key}`, drill: key, ticket, finish: true, sent: isRetry ? Date.now() : undefined });
  }

  reopen() {
    return answers.remove([`finish-${this.drill.key}`]);
  }

  static async all() {
    await ready;
    const pack = await storedPack();
    const given = pack ? await answersOf(pack.account) : [];
    return (pack?.drills ?? []).map((drill) => new StoredDrill(drill, given));
  }

  static async find(id) {
    return (await StoredDrill.all()).find(({ drill }) => drill.id === id);
  }

  get hasWaiting() {
    return this.#given.some((answer) => !answer.sent);
  }

  /** In order, each with its `result` once it is set. A miss comes back once, at the end, if there is room. */
  get hands() {
    const withResult = (hand) => {
      const given = this.#given.find(({ name, again }) => name === hand.name && again === isAgain(hand));
      return { ...hand, result: hand.result ?? given?.result };
    };
    const dealt = this.drill.hands.map(withResult);
    if (this.drill.single_pass) return dealt;
    const back = new Set(dealt.filter(isAgain).map((hand) => hand.name));
    const missed = dealt.filter(
      (hand, at) => hand.result?.miss && !this.drill.hands[at].result && !back.has(hand.name) && hand.question.reason !== "retry",
    );
    const returnOf = (hand) => ({ ...hand, result: null, question: { ...hand.question, ...ONCE_MORE, number: -hand.question.number } });
    const fresh = dealt.filter((hand) => hand.question.reason === "new").length;
    const room = this.drill.day ? Math.max(0, Math.floor((100 * fresh) / LEAST_NEW) - dealt.length) : missed.length;
    return [...dealt, ...missed.slice(0, room).map(returnOf).map(withResult)];
  }

  /** In the shape that the server gives it. */
  get session() {
    const { hands } = this;
    const marks = hands.filter((hand) => hand.result).map((hand) => hand.result.grade);
    const question = hands.find((hand) => !hand.result)?.question ?? null;
    return { id: this.drill.id, clock: this.drill.clock, total: hands.length, answered: marks.length, marks, question };
  }

  /** The cards must match too, as a restored server may have used the drill's id again. */
  handFor(asked) {
    const { hands } = this;
    const same = hands.find(({ question }) => ["number", "reason", "hand"].every((name) => question[name] === asked[name]));
    if (same || asked.reason !== "again") return same;
    // The server brings a miss back in other suits. The stored hand serves, with the map onto its own.
    const first = hands.findLast(({ question }) => suitsOnto(asked, question));
    return first && { ...first, position: positionOf(first), question: asked, suits: suitsOnto(asked, first.question) };
  }

  /** The stored grade of a set, and its feedback. Without figures it has no `result`. */
  async look(hand, board) {
    const sheet = await figuresFor(hand).catch(() => undefined);
    const yours = sheet?.sets[keyOf(relabel(board, hand.suits))];
    if (!yours) return { feedback: ungraded() };
    const { grade, loss, miss, provisional } = yours;
    return { result: { grade, loss, miss, provisional }, feedback: feedback(hand, board, yours, sheet) };
  }

  /** Keeps an answer. Unless it has been `sent`, it waits for its upload. */
  async keep(hand, answer, result = UNGRADED) {
    const { key, ticket = hand.ticket, isRetry = false } = this.drill;
    const { place, name, assigned } = hand;
    const shown = { ticket, place, name, assigned, position: positionOf(hand), again: isAgain(hand), retry: isRetry };
    const kept = { ...answer, ...shown, board: relabel(answer.board, hand.suits), drill: key, result };
    await keep(kept);
    this.#kept.push(kept);
  }
}

const panel = (...children) => element("section", { class: "panel stack feedback", "aria-label": "Feedback" }, ...children);
const small = (text) => element("p", { class: "muted small" }, text);

const ungraded = () =>
  panel(element("h2", { "data-ungraded": "" }, "Set and saved"), small("This hand’s figures are not on this device, so it is graded when it is uploaded."));

/** The markup is that of components/compare.html. */
function feedback({ question, note, suits }, board, yours, sheet) {
  const best = relabelBack(sheet.best, suits);
  const alone = yours.gaps.length === 0;
  const sides = [["Your set", board, yours], ...(alone ? [] : [["Best set", best, sheet.sets[keyOf(sheet.best)]]])];
  const rowIn = (set, card) => splitRows(set).findIndex((row) => row.includes(card));
  const ringed = alone ? [] : splitCards(question.hand).filter((card) => rowIn(board, card) !== rowIn(best, card));
  const figure = ([label, set]) => {
    const discards = splitCards(question.hand).filter((card) => rowIn(set, card) < 0).join(" ");
    const discard = discards ? [element("span", { class: "discard" }, "Discard ", cardsNode(discards, "sm"))] : [];
    return element("figure", {}, element("figcaption", {}, label), boardNode(set, question.format, { ringed }), ...discard);
  };
  const cell = (text = "", tone = "") => {
    const [value, margin] = text.split(" ");
    return element("td", { class: `num ${tone}` }, value, ...(margin ? [element("small", {}, margin)] : []));
  };
  const line = ([label, labelClass, lineClass], at) =>
    element(
      "tr",
      { class: lineClass },
      element("th", { scope: "row", class: labelClass }, label),
      ...sides.map(([, , set]) => cell(set.cells[at])),
      ...(alone ? [] : [cell(yours.gaps[at], { "+": "gain", "−": "cost" }[yours.gaps[at]?.[0]])]),
    );
  const heads = ["Points", ...sides.map(([label]) => label), ...(alone ? [] : ["Gap"])];
  const head = element("tr", {}, ...heads.map((text, at) => element("th", { scope: "col", class: at ? "num" : "" }, text)));
  return panel(
    element(
      "div",
      { class: `verdict tint-${yours.grade}`, "data-grade": yours.grade, "data-from-device": "" },
      element("h2", {}, gradeName(yours.grade)),
      element("p", { class: "num" }, yours.words),
    ),
    element(
      "div",
      { class: "compare" },
      element("div", { class: "compare-sets" }, ...sides.map(figure)),
      element("table", {}, element("thead", {}, head), element("tbody", {}, ...sheet.lines.map(line))),
    ),
    ...(note ? [element("p", { class: "notice user-text" }, note)] : []),
    ...(yours.provisional ? [small("It is worked out, free, once it is uploaded.")] : []),
    ...(yours.miss ? [small("The reason comes with the upload.")] : []),
  );
}
