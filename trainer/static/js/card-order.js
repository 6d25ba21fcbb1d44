// Giving a finished board its streets: the player taps what was set on each draw, and the rest was the opening.
// An `order` is { seat, taps }, and each tap is { card, street, isDiscard }.

import { UNKNOWN } from "./felt.js";
import { DISCARDS, movesOf } from "./hand-taps.js";

const discardsOf = (setup, moves, { seat }) => moves.filter((move) => seat === setup.seat && move.place === DISCARDS && move.card !== UNKNOWN);

/** The street that is being tapped, with how many cards are `left` and whether it still `needsDiscard`. None at the end. */
export function nextStep(table, setup, moves, order) {
  const last = table.counts.length - 1;
  const spare = discardsOf(setup, moves, order).filter(({ card }) => !order.taps.some((tap) => tap.card === card)).length;
  for (let street = 1; street <= last; street += 1) {
    const taps = order.taps.filter((tap) => tap.street === street);
    const left = table.counts[street] - table.counts[street - 1] - taps.filter((tap) => !tap.isDiscard).length;
    const needsDiscard = spare > 0 && street < last && !taps.some((tap) => tap.isDiscard);
    if (left || needsDiscard) return { street, left, needsDiscard, maySkip: needsDiscard && spare <= last - street };
  }
  return null;
}

/** The tap that this card makes, if it can come now. */
export function tapOf(step, { card, place }, order) {
  const isDiscard = place === DISCARDS;
  const isNew = card === UNKNOWN ? step.maySkip : !order.taps.some((tap) => tap.card === card);
  const fits = isDiscard ? step.needsDiscard : step.left > 0 && place.startsWith(`${order.seat}.`);
  return isNew && fits ? { card, street: step.street, isDiscard } : null;
}

export function promptOf({ street, left, needsDiscard }, order) {
  const set = left ? `the ${left > 1 ? `${left} cards` : "card"} set` : "";
  const wanted = [set, needsDiscard ? "the discard" : ""].filter(Boolean).join(" and ");
  return `Street ${street + 1}: tap ${wanted}.${order.taps.length ? "" : " The first five need no tap."}`;
}

/** The same cards, as they would have been tapped in street by street. */
export function inOrder(table, setup, moves, order) {
  const streetOf = ({ card }) => order.taps.find((tap) => tap.card === card)?.street ?? 0;
  const board = movesOf(order.seat, moves);
  const thrown = discardsOf(setup, moves, order);
  const last = table.counts.length - 1;
  const onStreet = (street) => thrown.find((move) => (streetOf(move) || last) === street) ?? { card: UNKNOWN, place: DISCARDS };
  const hasDiscards = order.seat === setup.seat && table.discards && !setup.forgot;
  const discards = hasDiscards ? Array.from({ length: last }, (_, at) => onStreet(at + 1)) : [];
  const others = moves.filter((move) => !board.includes(move) && !(order.seat === setup.seat && move.place === DISCARDS));
  return [...others, ...board.toSorted((a, b) => streetOf(a) - streetOf(b)), ...discards];
}
