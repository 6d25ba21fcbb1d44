// The page on which a whole hand is tapped in. The taps become hand text, which is all that the form sends.

import { element } from "./cards.js";
import { Felt, UNKNOWN } from "./felt.js";
import { DISCARDS, DRAFT, handText, layout, nameOf, nextTurn } from "./hand-taps.js";

const ORDINALS = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth"];

const start = JSON.parse(document.getElementById("entry-start").textContent);
const form = document.querySelector("[data-hand-entry]");
const part = (name) => form.querySelector(`[data-${name}]`);
const { room, text } = form.elements;

// A reload keeps the taps. A hand that is being corrected is on the server already.
const saved = start.hand ?? JSON.parse(sessionStorage.getItem(DRAFT)) ?? {};
if (saved.room in start.tables && !text.value) room.value = saved.room;
const table = () => start.tables[room.value];
const setup = { players: saved.players ?? table().players ?? 2, seat: saved.seat ?? 0, fantasy: saved.fantasy ?? [], forgot: saved.forgot };

const unknown = element("button", { type: "button", class: "small" }, "Unknown");
const felt = new Felt(part("felt"), { guide, game: () => ({ format: table().format, house: table().house }), onChange: changed, removable: false });
felt.tools.querySelector("[data-undo]").before(unknown);

function guide({ moves }) {
  const turn = nextTurn(table(), setup, moves);
  if (!turn) return { open: [], prompt: "That is the whole hand. Tap any card to change it." };
  const aim = turn.places.length > 1 ? " Tap a row to aim at it." : "";
  return { open: turn.places, prompt: `${turn.words}: ${turn.left} card${turn.left > 1 ? "s" : ""}.${moves.length < 5 ? aim : ""}` };
}

function changed({ kind } = {}) {
  const { moves } = felt;
  const turn = nextTurn(table(), setup, moves);
  unknown.hidden = turn?.places[0] !== DISCARDS;
  part("review").hidden = Boolean(turn);
  if (kind || !text.value) text.value = moves.length ? handText(table(), setup, moves) : "";
  if (!start.hand) sessionStorage.setItem(DRAFT, JSON.stringify({ ...setup, room: room.value, moves }));
  if (!turn && kind === "put") part("review").scrollIntoView({ block: "nearest" });
}

function offer(select, choices, chosen) {
  select.replaceChildren(...choices.map(([value, label]) => element("option", { value }, label)));
  select.value = chosen;
  return select;
}

function fantasyField(seat) {
  const choices = [[0, "Not in Fantasyland"], ...table().fantasy.map((cards) => [cards, `Fantasyland, ${cards} cards`])];
  const select = offer(element("select", { id: `fantasy-${seat}`, "data-fantasy-of": seat }), choices, setup.fantasy[seat]);
  return element("div", { class: "field" }, element("label", { for: select.id }, nameOf(setup, seat)), select);
}

/** Keeps every tap that still has a place. */
function lay(moves, change) {
  const { mostPlayers, fantasy, jokers } = table();
  setup.players = Math.min(setup.players, mostPlayers);
  setup.seat = Math.min(setup.seat, setup.players - 1);
  const seats = Array.from({ length: setup.players }, (_, seat) => seat);
  const nearest = (cards) => fantasy.findLast((count) => count <= cards) ?? fantasy[0] ?? 0;
  setup.fantasy = seats.map((seat) => (setup.fantasy[seat] ? nearest(setup.fantasy[seat]) : 0));
  const sizes = Array.from({ length: mostPlayers - 1 }, (_, at) => [at + 2, at + 2]);
  offer(part("players"), sizes, setup.players);
  offer(part("seat"), seats.map((seat) => [seat, ORDINALS[seat]]), setup.seat);
  part("fantasy").replaceChildren(...(fantasy.length ? seats.map(fantasyField) : []));
  part("forgot").checked = Boolean(setup.forgot);
  const laid = layout(table(), setup);
  const spare = moves.filter((move) => move.place === DISCARDS).slice(laid.trays[0]?.size);
  felt.load({ ...laid, moves: moves.filter((move) => !spare.includes(move) && (jokers || move.card[0] !== "X")) });
  changed(change);
}

form.addEventListener("change", ({ target }) => {
  if (target === text) return;
  if (target === room) setup.players = felt.moves.length ? setup.players : (table().players ?? setup.players);
  else if (target === part("players")) setup.players = Number(target.value);
  else if (target === part("seat")) setup.seat = Number(target.value);
  else if (target === part("forgot")) setup.forgot = target.checked;
  else setup.fantasy[target.dataset.fantasyOf] = Number(target.value);
  lay(felt.moves, felt.moves.length ? { kind: "setup" } : {});
  document.getElementById(target.id)?.focus({ preventScroll: true });
});
unknown.addEventListener("click", () => felt.put(UNKNOWN));
part("review").addEventListener("click", () => (text.value = handText(table(), setup, felt.moves)));
part("clear")?.addEventListener("click", () => {
  if (felt.moves.length < 5 || confirm("Take every card off the table?")) lay([], { kind: "clear" });
});

lay(saved.moves ?? []);
