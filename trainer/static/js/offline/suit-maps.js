// One position in other suits, as in solver/game/suits.py. A map says what each suit, and each joker's number, becomes.

import { keyOf, SUITS } from "../cards.js";

const SAME = `${SUITS}12`;
const orders = (left) => (left ? [...left].flatMap((one) => orders(left.replace(one, "")).map((rest) => one + rest)) : [""]);
const MAPS = orders(SUITS).flatMap((suits) => [`${suits}12`, `${suits}21`]);

const moved = (text, from, to) => text.replace(/\b([2-9TJQKAX])([shdc12])\b/g, (_, rank, suit) => rank + to[from.indexOf(suit)]);

export const relabel = (text, map = SAME) => moved(text, SAME, map);
export const relabelBack = (text, map = SAME) => moved(text, map, SAME);

const cardsIn = ({ hand, board, dead, opponents }, map) => `${[hand, board, dead, ...opponents].map((text) => keyOf(relabel(text, map)))}`;

/** The map that takes one question's cards to another's, if there is one. */
export function suitsOnto(one, other) {
  const wanted = cardsIn(other);
  return MAPS.find((map) => cardsIn(one, map) === wanted);
}
