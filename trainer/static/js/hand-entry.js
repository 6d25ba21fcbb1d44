// The page on which a whole hand is tapped in, or one from a screenshot is checked. The taps become hand text.

import { inOrder, nextStep, promptOf, tapOf } from "./card-order.js";
import { element } from "./cards.js";
import { Felt, UNKNOWN } from "./felt.js";
import { DISCARDS, DRAFT, IN_HAND, cardsLacking, handText, layout, nameOf, nextHand, nextTurn, plainNameOf } from "./hand-taps.js";
import { draftOf, nextPicture } from "./picture-entry.js";
import { markSent } from "./picture-shelf.js";

const FINISHED = "finished";
const PICTURE_DRAFT = "picture-draft";
const DOUBTFUL = { mark: "?", words: "Doubtful" };
const ORDINALS = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth"];

const start = JSON.parse(document.getElementById("entry-start").textContent);
const form = document.querySelector("[data-hand-entry]");
const part = (name) => form.querySelector(`[data-${name}]`);
const { room, text } = form.elements;

const isForPictures = "pictures" in form.dataset;
const picture = isForPictures ? await nextPicture() : null;
if (isForPictures) {
  form.hidden = !picture;
  for (const option of [...room.options]) if (start.tables[option.value].counts.length === 1) option.remove();
}

// A reload keeps the taps. A hand that is being corrected is on the server already.
const draftKey = isForPictures ? PICTURE_DRAFT : DRAFT;
const kept = JSON.parse(sessionStorage.getItem(draftKey)) ?? {};
const isNewPicture = picture && kept.picture !== picture.id;
const saved = start.hand ?? (isNewPicture ? draftOf(picture.reading, kept.players ? nextHand(kept) : {}) : kept);
if (saved.room in start.tables && !text.value) room.value = saved.room;
const table = () => start.tables[room.value];
const { players = table().players ?? 2, seat = 0, forgot, names = [], fantasy = [], assumed = [], holding } = saved;
let setup = { players, seat, forgot, names, fantasy, assumed, holding, pictured: isForPictures };
// While a finished board is being given its streets.
let order = start.hand && location.hash === "#order" && assumed[seat] ? { seat, taps: [] } : (saved.order ?? null);
let lastMoves = [];
let laidIn = room.value;
const beforeShifts = []; // the table as it was before each change that moved cards or took them off, for Undo

const unknown = element("button", { type: "button", class: "small" }, "Unknown");
const felt = new Felt(part("felt"), { guide, game: () => ({ format: table().format, house: table().house }), onChange: changed, removable: isForPictures });
const undo = felt.tools.querySelector("[data-undo]");
undo.before(unknown);

const lastShift = () => (beforeShifts.at(-1)?.left === JSON.stringify(felt.moves) ? beforeShifts.at(-1) : null);

const allSeats = () => setup.names.map((_, seat) => seat);
const isWhole = (moves) => (isForPictures ? allSeats().every((seat) => !cardsLacking(seat, moves)) : !nextTurn(table(), setup, moves));

function guide({ moves }) {
  if (order) return orderGuide(moves);
  if (picture) return pictureGuide(moves);
  const turn = nextTurn(table(), setup, moves);
  if (!turn) return { open: [], prompt: "That is the whole hand. Tap any card to change it." };
  const aim = turn.places.length > 1 ? " Tap a row to aim at it." : "";
  return { open: turn.places, prompt: `${turn.words}: ${turn.left} card${turn.left > 1 ? "s" : ""}.${moves.length < 5 ? aim : ""}` };
}

function pictureGuide(moves) {
  const doubtful = picture.reading.unsure.filter((card) => moves.some((move) => move.card === card));
  const short = allSeats().find((seat) => cardsLacking(seat, moves));
  const lacks = (count) => `${nameOf(setup, short)}: ${count} card${count > 1 ? "s" : ""} to go. Tap the row, then the deck.`;
  const check = doubtful.length ? "Check the cards marked ? against the picture." : "Check the cards against the picture.";
  const isInPlay = moves.some((move) => move.place === IN_HAND);
  const isAddingHand = setup.holding && cardsLacking(setup.seat, moves) > 1;
  const task = short === undefined || isInPlay ? "Tap one to change it." : isAddingHand ? "Add those in your hand, or the rest of the boards." : lacks(cardsLacking(short, moves));
  return { prompt: `${check} ${task}`, labels: Object.fromEntries(doubtful.map((card) => [card, DOUBTFUL])) };
}

function orderGuide(moves) {
  const labels = order.taps.filter(({ card }) => card !== UNKNOWN).map(({ card, street }) => [card, { mark: street + 1, words: `Street ${street + 1}` }]);
  const prompt = promptOf(nextStep(table(), setup, moves, order), order);
  return { open: [], prompt, labels: Object.fromEntries(labels), tap: tapInOrder, undo: () => setOrder(order.taps.pop() ? order : null) };
}

function setOrder(next, moves = felt.moves) {
  order = next;
  lay(moves, { kind: "setup" });
}

function tapInOrder(move) {
  const { moves } = felt;
  const tap = tapOf(nextStep(table(), setup, moves, order), move, order);
  if (tap) order.taps.push(tap);
  if (nextStep(table(), setup, moves, order)) return setOrder(order);
  setup.assumed[order.seat] = false;
  setOrder(null, inOrder(table(), setup, moves, order));
  part("review").scrollIntoView({ block: "nearest" });
}

/** Streets follow from the order of the taps, so a pictured board that loses a card loses its order. */
function forgetBrokenOrders(moves) {
  for (const { place } of lastMoves.filter(({ card }) => !moves.some((move) => move.card === card))) {
    const seat = place === DISCARDS ? setup.seat : Number.parseInt(place, 10);
    if (seat in setup.assumed && !setup.fantasy[seat]) setup.assumed[seat] = true;
  }
  part("seats").replaceChildren(...allSeats().map(seatFields));
}

/** What can be done with the table as it stands. */
function offerWaysOn(moves) {
  const isDone = isWhole(moves) && !order;
  const isUngraded = setup.assumed[setup.seat];
  part("review").hidden = !isDone;
  part("order").hidden = !isDone || !isUngraded;
  form.classList.toggle("ordering", Boolean(order));
  for (const [seat, node] of form.querySelectorAll(".felt-seat").entries()) node.hidden = Boolean(order) && seat !== order.seat;
  if (!picture) return;
  part("review").textContent = isUngraded ? "Save the result" : picture.more ? "Save and grade" : "Review the hand";
  part("acting").hidden = !order && (!isDone || isUngraded);
  part("in-play").hidden = !felt.cardsIn(IN_HAND).length;
  part("seat").parentElement.hidden = !part("in-play").hidden; // in mid-hand the boards show who acts first
}

function changed({ kind = "" } = {}) {
  const { moves } = felt;
  if (picture && moves.length < lastMoves.length && kind !== "setup") forgetBrokenOrders(moves);
  lastMoves = moves;
  const shift = lastShift();
  undo.disabled &&= !shift;
  part("lost").hidden = !shift || shift.moves.length <= moves.length;
  unknown.hidden = order ? !nextStep(table(), setup, moves, order).maySkip : isForPictures || nextTurn(table(), setup, moves)?.places[0] !== DISCARDS;
  offerWaysOn(moves);
  if (kind || !text.value) text.value = moves.length ? handText(table(), setup, moves) : "";
  if (!start.hand) sessionStorage.setItem(draftKey, JSON.stringify({ ...setup, room: room.value, moves, order, picture: picture?.id }));
  if (isWhole(moves) && kind === "put") part("review").scrollIntoView({ block: "nearest" });
}

function offer(select, choices, chosen) {
  select.replaceChildren(...choices.map(([value, label]) => element("option", { value }, label)));
  select.value = chosen;
  return select;
}

function seatFields(seat) {
  const who = plainNameOf(setup, seat);
  const field = (label, input) => element("div", { class: "field" }, element("label", { for: input.id }, label), input);
  const fantasies = table().fantasy.map((cards) => [cards, `Fantasyland, ${cards} cards`]);
  const ways = [[0, "Street by street"], [FINISHED, "Finished board only"], ...fantasies];
  const way = offer(element("select", { id: `way-${seat}`, "data-way-of": seat }), ways, setup.assumed[seat] ? FINISHED : setup.fantasy[seat]);
  const name = element("input", { id: `name-${seat}`, "data-name-of": seat, value: setup.names[seat], maxlength: 60, list: "opponents" });
  const fields = [...(table().counts.length > 1 ? [field(who, way)] : []), ...(seat === setup.seat ? [] : [field(`${who}’s name`, name)])];
  return element("div", { class: "fields" }, ...fields);
}

/** Keeps every tap that still has a place. */
function lay(moves, change) {
  const { mostPlayers, fantasy, jokers } = table();
  setup.players = Math.min(setup.players, mostPlayers);
  setup.seat = Math.min(setup.seat, setup.players - 1);
  const seats = Array.from({ length: setup.players }, (_, seat) => seat);
  const nearest = (cards) => fantasy.findLast((count) => count <= cards) ?? fantasy[0] ?? 0;
  setup.fantasy = seats.map((seat) => (setup.fantasy[seat] ? nearest(setup.fantasy[seat]) : 0));
  setup.assumed = seats.map((seat) => table().counts.length > 1 && Boolean(setup.assumed[seat]));
  setup.names = seats.map((seat) => setup.names[seat] ?? "");
  laidIn = room.value;
  const sizes = Array.from({ length: mostPlayers - 1 }, (_, at) => [at + 2, at + 2]);
  offer(part("players"), sizes, setup.players);
  offer(part("seat"), seats.map((seat) => [seat, ORDINALS[seat]]), setup.seat);
  part("seats").replaceChildren(...seats.map(seatFields));
  part("forgot").checked = Boolean(setup.forgot);
  const laid = layout(table(), setup);
  const spare = moves.filter((move) => move.place === DISCARDS).slice(laid.trays.find(({ key }) => key === DISCARDS)?.size);
  felt.load({ ...laid, moves: moves.filter((move) => !spare.includes(move) && (jokers || move.card[0] !== "X")) });
  changed(change);
}

/** Makes a change to the table, which gives the taps that it keeps. If any move or go, Undo takes the change back. */
function rearrange(change) {
  const before = { setup: structuredClone(setup), room: laidIn, moves: felt.moves };
  lay(change(felt.moves), before.moves.length ? { kind: "setup" } : {});
  const left = JSON.stringify(felt.moves);
  if (left !== JSON.stringify(before.moves)) beforeShifts.push({ ...before, left });
  changed();
}

function swapSeats(moves, one, other) {
  for (const bySeat of [setup.names, setup.fantasy, setup.assumed]) [bySeat[one], bySeat[other]] = [bySeat[other], bySeat[one]];
  const swapped = (place) => place.replace(/^\d/, (seat) => ({ [one]: other, [other]: one })[seat] ?? seat);
  return moves.map((move) => ({ ...move, place: swapped(move.place) }));
}

function follow(target, moves) {
  const { wayOf } = target.dataset;
  if (target !== part("seat")) order = null;
  if (target === room) setup.players = moves.length ? setup.players : (table().players ?? setup.players);
  else if (target === part("forgot")) setup.forgot = target.checked;
  else if (target === part("seat")) {
    // The opponents keep their places round the table.
    const turn = setup.seat - Number(target.value) + setup.players;
    const turned = (seat) => (Number(seat) - turn + 2 * setup.players) % setup.players;
    if (!moves.length || picture) for (const key of ["names", "assumed", "fantasy"]) setup[key] = setup[key].map((_, at, all) => all[(at + turn) % all.length]);
    setup.seat = Number(target.value);
    order &&= picture && { ...order, seat: turned(order.seat) };
    // A picture shows whose board is whose, but not who acts first.
    if (picture) return moves.map((move) => ({ ...move, place: move.place.replace(/^\d/, turned) }));
  } else if (target === part("players")) {
    setup.players = Number(target.value);
    // It is an opponent who leaves.
    if (setup.seat >= setup.players) return swapSeats(moves, setup.seat, setup.players - 1);
  } else if (wayOf) {
    // A finished board came in no order. A whole one is given its streets, and a part of one is tapped again.
    const needsOrder = (setup.assumed[wayOf] || picture) && target.value === "0";
    if (needsOrder && !cardsLacking(wayOf, moves)) order = { seat: Number(wayOf), taps: [] };
    setup.assumed[wayOf] = target.value === FINISHED || Boolean(needsOrder && (order || picture));
    setup.fantasy[wayOf] = Number(target.value) || 0;
    if (needsOrder && !setup.assumed[wayOf]) return moves.filter((move) => !move.place.startsWith(`${wayOf}.`));
  }
  return moves;
}

form.addEventListener("change", ({ target }) => {
  if (target === text || target.dataset.nameOf) return;
  rearrange((moves) => follow(target, moves));
  document.getElementById(target.id)?.focus({ preventScroll: true });
  if (order) part("felt").scrollIntoView({ block: "nearest" });
});
form.addEventListener("input", ({ target }) => {
  if (!target.dataset.nameOf) return;
  setup.names[target.dataset.nameOf] = target.value.trim();
  felt.load({ ...layout(table(), setup), moves: felt.moves });
  changed(felt.moves.length ? { kind: "setup" } : {});
});
part("seats").addEventListener("keydown", (event) => event.key === "Enter" && event.target.dataset.nameOf && event.preventDefault());
felt.tools.addEventListener(
  "click",
  (event) => {
    if (event.target !== undo || order || !lastShift()) return;
    event.stopPropagation();
    const before = beforeShifts.pop();
    [setup, room.value] = [before.setup, before.room];
    lay(before.moves, { kind: "undo" });
  },
  { capture: true },
);
unknown.addEventListener("click", () => (order ? tapInOrder({ card: UNKNOWN, place: DISCARDS }) : felt.put(UNKNOWN)));
part("order").addEventListener("click", () => setOrder({ seat: setup.seat, taps: [] }));
part("mine")?.addEventListener("click", () =>
  rearrange((moves) => {
    const next = (seat) => (Number(seat) + 1) % setup.players;
    order = null;
    setup.assumed = setup.fantasy.map((cards) => !cards);
    return moves.map((move) => ({ ...move, place: move.place.replace(/^\d/, next) }));
  }),
);
form.addEventListener("submit", () => markSent(picture?.id));
form.addEventListener("formdata", ({ formData }) => {
  if (!picture) return;
  const [own, ...opponents] = allSeats().map((step) => (setup.seat + step) % setup.players);
  const cards = { more: picture.more ? "1" : "", board: felt.board(own), hand: felt.cardsIn(IN_HAND).join(" "), dead: felt.cardsIn(DISCARDS).join(" ") };
  for (const [name, value] of Object.entries(cards)) formData.set(name, value);
  for (const seat of opponents) formData.append("opponent", setup.fantasy[seat] ? `fantasy:${setup.fantasy[seat]}` : felt.board(seat));
});
part("review").addEventListener("click", () => (text.value = handText(table(), setup, felt.moves)));
part("clear")?.addEventListener("click", () => {
  order = null;
  rearrange(() => []);
});

if (picture && saved.players > table().mostPlayers) room.value = Object.keys(start.tables).find((key) => start.tables[key].mostPlayers >= saved.players && start.tables[key].counts.length > 1) ?? room.value;
if (!form.hidden) lay(saved.moves ?? []);
