// Cards as page elements. The markup is that of trainer/ui/cards.py.

export const RANKS = "AKQJT98765432";
export const SUITS = "shdc";
export const DECK = [...SUITS].flatMap((suit) => [...RANKS].map((rank) => rank + suit));
export const JOKERS = ["X1", "X2"];
export const ROWS = ["top", "middle", "bottom"];

const RANK_WORDS = { A: "Ace", K: "King", Q: "Queen", J: "Jack", T: "10" };
const SUIT_WORDS = { s: "spades", h: "hearts", d: "diamonds", c: "clubs" };

/** Splits text that the server wrote; what a player types is read in picker.js. */
export const splitCards = (text) => (text ?? "").split(/\s+/).filter(Boolean);
export const splitRows = (text) => (text || "//").split("/").map(splitCards);
export const rowSizes = (format) => (format === "taiwanese" ? [1, 2, 4] : [3, 5, 5]);
export const showsCards = (board) => board.includes("/") && /\w/.test(board);
export const sameBoard = (a, b) => splitRows(a).every((row, at) => `${row.sort()}` === `${splitRows(b)[at].sort()}`);
const isJoker = (card) => card[0] === "X";

export function cardWords(card) {
  return isJoker(card) ? `Joker ${card[1]}` : `${RANK_WORDS[card[0]] ?? card[0]} of ${SUIT_WORDS[card[1]]}`;
}

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function face(tag, card, attributes) {
  const kind = isJoker(card) ? "joker" : `suit-${card[1]}`;
  const rank = card[0] === "T" ? "10" : card[0];
  return element(tag, { class: `card ${kind}`, "data-card": card, "aria-label": cardWords(card), ...attributes }, rank);
}

export const cardNode = (card) => face("span", card, { role: "img" });
export const cardButton = (card) => face("button", card, { type: "button" });
export const repeated = (count, classes) => Array.from({ length: count }, () => element("span", { class: classes }));

export function cardsNode(text, size = "md") {
  return element("span", { class: `cards ${size}` }, ...splitCards(text).map(cardNode));
}

/** A small board. "fantasy:14" and the like are drawn face down. */
export function boardNode(text, format, { size = "md", ringed = [] } = {}) {
  const sizes = rowSizes(format);
  const faceDown = !text.includes("/");
  const rows = faceDown
    ? sizes.map((count) => repeated(count, "card back"))
    : splitRows(text).map((cards, row) => [...cards.map(cardNode), ...repeated(sizes[row] - cards.length, "slot")]);
  const label = faceDown ? "A hidden board" : splitRows(text).map(rowWords).join(". ");
  for (const node of rows.flat()) node.classList.toggle("new", ringed.includes(node.dataset.card));
  return element(
    "span",
    { class: `mini-board ${size}`, role: "img", "aria-label": label },
    ...rows.map((cards) => element("span", { class: "mini-row" }, ...cards)),
  );
}

const rowWords = (cards, row) => `${ROWS[row]}: ${cards.map(cardWords).join(", ") || "empty"}`;

/** The same for a set however it is written, as in trainer/offline/figures.py. */
export const keyOf = (board) => splitRows(board).map((row) => row.sort().join("")).join("/");
