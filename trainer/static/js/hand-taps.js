// A whole hand as taps on the felt: whose card comes next, and the hand text that the taps make.
// `table` is how the room deals, and `setup` is { players, seat, forgot, names, fantasy, assumed }. The last three are
// by seat, in the order of acting. Of a seat that is `assumed`, only the finished board is known.
// A table that is `pictured` takes its cards in any order, and has a tray for those in hand while the player is `holding`.

import { ROWS } from "./cards.js";
import { UNKNOWN, rowOf } from "./felt.js";

export const DRAFT = "hand-draft";
export const DISCARDS = "discards";
export const IN_HAND = "hand";

export const FULL_BOARD = 13;
const MOST_IN_HAND = 17;
const COMMUNITY = ["community0", "community1"];
const COMMUNITY_CARDS = 5;

const seatsOf = (setup) => Array.from({ length: setup.players }, (_, seat) => seat);
const rowsOf = (seat) => ROWS.map((_, row) => rowOf(seat, row));

export const movesOf = (seat, moves) => moves.filter((move) => rowsOf(seat).includes(move.place));
export const cardsLacking = (seat, moves) => FULL_BOARD - movesOf(seat, moves).length;

/** Opponents are numbered clockwise from the player, as in the review. */
export function plainNameOf(setup, seat) {
  if (seat === setup.seat) return "You";
  return setup.players > 2 ? `Opponent ${(seat - setup.seat + setup.players) % setup.players}` : "Opponent";
}

export const nameOf = (setup, seat) => (seat !== setup.seat && setup.names[seat]) || plainNameOf(setup, seat);
const isAtOnce = (setup, seat) => Boolean(setup.fantasy[seat] || setup.assumed[seat]);

function discardCount(table, setup) {
  const fantasy = setup.fantasy[setup.seat];
  if (setup.forgot || (setup.assumed[setup.seat] && !setup.pictured)) return 0;
  return fantasy ? fantasy - FULL_BOARD : table.discards ? table.counts.length - 1 : 0;
}

export function layout(table, setup) {
  const size = discardCount(table, setup);
  const community = table.format === "taiwanese" ? COMMUNITY : [];
  return {
    format: table.format,
    jokers: table.jokers,
    seats: seatsOf(setup).map((seat) => ({ name: nameOf(setup, seat), fantasy: setup.fantasy[seat] })),
    trays: [
      ...(size ? [{ key: DISCARDS, label: "Your discards", size }] : []),
      ...(setup.holding ? [{ key: IN_HAND, label: "In your hand", size: MOST_IN_HAND, slots: 3 }] : []),
      ...community.map((key, at) => ({ key, label: `Board ${at + 1}`, size: COMMUNITY_CARDS })),
    ],
  };
}

/** In dealing order, each turn has its places, and how many cards they hold once it is over. */
function* turns(table, setup) {
  const discards = discardCount(table, setup);
  const open = seatsOf(setup).filter((seat) => !isAtOnce(setup, seat));
  for (const [street, count] of table.counts.entries()) {
    const when = street ? `street ${street + 1}` : table.counts.length > 1 ? "opening" : "set";
    for (const seat of open) {
      yield { places: rowsOf(seat), count, words: `${nameOf(setup, seat)}, ${when}` };
      if (seat === setup.seat && street && discards) yield { places: [DISCARDS], count: street, words: "Your discard" };
    }
  }
  // A Fantasyland is seen only at the showdown.
  for (const seat of seatsOf(setup).filter((each) => isAtOnce(setup, each))) {
    yield { places: rowsOf(seat), count: FULL_BOARD, words: `${nameOf(setup, seat)}, ${setup.fantasy[seat] ? "Fantasyland" : "finished board"}` };
    if (seat === setup.seat && discards) yield { places: [DISCARDS], count: discards, words: "Your discards" };
  }
  for (const [at, key] of table.format === "taiwanese" ? COMMUNITY.entries() : []) {
    yield { places: [key], count: COMMUNITY_CARDS, words: `Board ${at + 1}` };
  }
}

/** The first turn that lacks cards, with how many are `left`. There is none once the hand is whole. */
export function nextTurn(table, setup, moves) {
  for (const turn of turns(table, setup)) {
    const left = turn.count - moves.filter((move) => turn.places.includes(move.place)).length;
    if (left > 0) return { ...turn, left };
  }
  return null;
}

export function handText(table, setup, moves) {
  const cardsIn = (place) => moves.filter((move) => move.place === place);
  const lines = seatsOf(setup).map((seat) => {
    const fantasy = setup.fantasy[seat];
    const placed = movesOf(seat, moves);
    const streetOf = (move) => (fantasy ? 0 : table.counts.findIndex((count) => placed.indexOf(move) < count));
    const rows = rowsOf(seat).map((place) => cardsIn(place).map((move) => move.card + (setup.assumed[seat] ? "" : streetOf(move))));
    const thrown = seat === setup.seat && !setup.assumed[seat] ? cardsIn(DISCARDS) : [];
    const discards = thrown.flatMap(({ card }, at) => (card === UNKNOWN ? [] : [card + (fantasy ? 0 : at + 1)]));
    const name = (setup.names[seat] ?? "").replace(/^[#*\s]+/, "");
    const label = `${seat === setup.seat ? "*" : ""}${name}${fantasy ? ` (Fantasyland ${fantasy})` : ""}`;
    const cards = [...rows, ...(discards.length ? [discards] : [])].map((row) => row.join(" ")).join(" / ");
    return label ? `${label}: ${cards}`.trim() : cards;
  });
  const community = COMMUNITY.map((key) => cardsIn(key).map((move) => move.card).join(" "));
  return [...(table.format === "taiwanese" ? [`Community: ${community.join(" / ")}`] : []), ...lines].join("\n");
}

/** The next hand is likely at the same table, with the button moved on. */
export function nextHand({ players, seat, room, forgot, names = [], assumed = [] }) {
  const movedOn = (bySeat) => seatsOf({ players }).map((each) => bySeat[(each + 1) % players]);
  return { players, room, forgot, seat: (seat + players - 1) % players, names: movedOn(names), assumed: movedOn(assumed) };
}
