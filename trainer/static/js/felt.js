// A whole table and a deck: aim at any seat's row, or at a tray, and each tap on the deck puts a card there.
// All its state is the list of those taps, in order. It needs css/felt.css.

import { ROWS, cardButton, cardWords, element, repeated, rowSizes, splitCards, splitRows } from "./cards.js";
import { Deck } from "./deck.js";
import { say } from "./notices.js";
import { referenceButton } from "./reference.js";

/** A card that nobody saw. It is drawn face down, and can be put any number of times. */
export const UNKNOWN = "??";
/** The name of a seat's row, as a place. A tray's place is its key. */
export const rowOf = (seat, row) => `${seat}.${ROWS[row]}`;

const MOST_EMPTY_SLOTS = 5;

export class Felt {
  #root;
  #options;
  #parts;
  #deck = new Deck((card) => this.put(card));
  #table = { seats: [], trays: [] };
  #places = new Map(); // place -> { size, slots, words, node }
  #moves = [];
  #history = [];
  #aim = null;
  #open = [];
  #picked = null; // the move whose card the next tap on the deck replaces
  #swapping = false;
  #rank = ""; // typed, and waiting for its suit

  /** Holds Undo, and takes a page's own buttons. */
  tools;

  /**
   * `guide(felt)` is asked after every change, and may give `{ open, prompt }`: the only places that take a card now.
   * Its `labels` go on the cards that they name, and its `tap(move)` and `undo()` take the place of the felt's own.
   * `onChange({ kind, card, was })` hears of a "put", "swap", "move", "remove" or "undo".
   * `game()` may give the `{ format, house }` that the Rules button shows.
   */
  constructor(root, options = {}) {
    this.#root = root;
    this.#options = { guide: () => ({}), onChange() {}, removable: true, ...options };
    this.#parts = build(root, this.#deck);
    this.tools = this.#parts.tools;
    this.tools.append(referenceButton(() => this.#options.game?.() ?? this.#table, "small"));
    this.#parts.table.addEventListener("click", (event) => this.#click(event));
    this.#parts.undo.addEventListener("click", () => this.undo());
    this.#parts.remove.addEventListener("click", () => this.#remove());
    root.addEventListener("keydown", (event) => this.#key(event));
  }

  /**
   * A seat is `{ name, board, fantasy }`; one with `hidden` shows card backs and takes no cards.
   * A tray is `{ key, label, size, slots, cards }`. `moves` puts back what `felt.moves` gave.
   */
  load({ format, jokers = format === "jokers", seats = [], trays = [], moves = [] }) {
    this.#table = { format, sizes: rowSizes(format), jokers, seats, trays };
    this.#layOut();
    const inRow = (seat) => (cards, row) => cards.map((card) => ({ card, place: rowOf(seat, row) }));
    this.#moves = [
      ...seats.flatMap(({ board }, seat) => splitRows(board).flatMap(inRow(seat))),
      ...trays.flatMap(({ key, cards }) => splitCards(cards).map((card) => ({ card, place: key }))),
      ...moves,
    ].filter(({ place }) => this.#places.has(place));
    this.#history = [];
    this.#settle();
  }

  get moves() {
    return this.#moves.map((move) => ({ ...move }));
  }

  cardsIn(place) {
    return this.#moves.filter((move) => move.place === place).map((move) => move.card);
  }

  /** A seat's board in notation. */
  board(seat) {
    const rows = ROWS.map((_, row) => this.cardsIn(rowOf(seat, row)).join(" "));
    return rows.join(" / ").replace(/ +/g, " ").trim();
  }

  room(place) {
    return (this.#places.get(place)?.size ?? 0) - this.cardsIn(place).length;
  }

  aim(place) {
    this.#aim = place;
    this.#settle();
  }

  /** Asks for a tap on the placed card that is to be swapped. */
  askForSwap() {
    this.#picked = null;
    this.#swapping = true;
    this.#draw();
  }

  put(card) {
    if (card !== UNKNOWN && this.#moves.some((move) => move.card === card)) return;
    const picked = this.#picked;
    if (picked) this.#change(this.#with(picked, { card }), { kind: "swap", card, was: picked.card });
    else if (this.#aim) this.#change([...this.#moves, { card, place: this.#aim }], { kind: "put", card });
  }

  /** Past the last load, it takes the cards back one by one. */
  undo() {
    if (this.#guide.undo) return this.#guide.undo();
    if (!this.#history.length && !this.#moves.length) return;
    const undone = this.#moves.at(-1);
    this.#moves = this.#history.pop() ?? this.#moves.slice(0, -1);
    if (undone && !this.#moves.includes(undone)) this.#aim = undone.place;
    this.#settle();
    this.#options.onChange({ kind: "undo" });
  }

  showError(problem) {
    say(this.#parts.error, problem);
  }

  get #guide() {
    return this.#options.guide(this) ?? {};
  }

  #with(move, changes) {
    return this.#moves.map((other) => (other === move ? { ...move, ...changes } : other));
  }

  #remove() {
    const picked = this.#picked;
    if (!picked || !this.#options.removable) return;
    this.#aim = picked.place;
    this.#change(this.#moves.filter((move) => move !== picked), { kind: "remove", was: picked.card });
  }

  #change(moves, change) {
    this.#history.push(this.#moves);
    this.#moves = moves;
    this.#settle();
    this.#options.onChange(change);
  }

  /** The aim stays while its place takes cards, and then goes to the first that does: of the same seat, if it can. */
  #settle() {
    const { open = [...this.#places.keys()] } = this.#guide;
    this.#open = open.filter((place) => this.room(place) > 0);
    if (!this.#open.includes(this.#aim)) {
      this.#aim = this.#open.find((place) => sameSeat(place, this.#aim)) ?? this.#open[0] ?? null;
    }
    this.#picked = null;
    this.#swapping = false;
    this.#draw();
  }

  #click({ target }) {
    const place = target.closest("[data-place]")?.dataset.place;
    if (!place) return;
    const move = this.#moves[target.closest("[data-move]")?.dataset.move];
    const picked = this.#picked;
    const takes = this.#open.includes(place);
    if (this.#guide.tap) {
      if (move) this.#guide.tap(move);
    } else if (picked && !move && place !== picked.place && sameSeat(place, picked.place) && this.room(place) > 0) {
      this.#change(this.#with(picked, { place }), { kind: "move", card: picked.card });
    } else if (move && move !== picked) {
      this.#picked = move;
      this.#draw();
    } else {
      this.aim(takes ? place : this.#aim);
    }
  }

  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select, textarea")) return;
    const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[key];
    if (step) this.aim(this.#open.at((this.#open.indexOf(this.#aim) + step) % this.#open.length));
    else if (key === "Backspace" || key === "Delete") this.#picked ? this.#remove() : this.undo();
    else if (key === "Escape") this.aim(this.#aim);
    else if (/^[2-9TJQKA01]$/.test(key)) this.#rank = "01".includes(key) ? "T" : key;
    else if (this.#rank && /^[SHDC]$/.test(key)) this.put(this.#rank + key.toLowerCase());
    else return;
    if (/^[SHDC]$/.test(key)) this.#rank = "";
    event.preventDefault();
  }

  #layOut() {
    const { seats, trays, sizes } = this.#table;
    this.#places.clear();
    const place = (key, words, size, slots) => {
      const node = element("div", { class: "place", "data-place": key, role: "group", "aria-label": words });
      const button = element("button", { type: "button", class: "place-aim", "aria-label": `Aim at ${words}` });
      this.#places.set(key, { size, slots, words, node, button });
      return node;
    };
    const seatNode = ({ name, fantasy, hidden }, seat) => {
      const row = (size, at) =>
        hidden
          ? element("div", { class: "place" }, ...repeated(size, "card back"))
          : place(rowOf(seat, at), `${name}, ${ROWS[at]}`, size, size);
      const caption = element("figcaption", {}, name + (fantasy ? ` · FL ${fantasy}` : ""));
      return element("figure", { class: "felt-seat" }, caption, ...sizes.map(row));
    };
    const trayNode = ({ key, label, size = Infinity, slots = Math.min(size, MOST_EMPTY_SLOTS) }) =>
      element("figure", { class: "felt-tray" }, element("figcaption", {}, label), place(key, label, size, slots));
    this.#parts.seats.replaceChildren(...seats.map(seatNode));
    this.#parts.seats.dataset.count = seats.length;
    this.#parts.trays.replaceChildren(...trays.map(trayNode));
  }

  #draw() {
    const { prompt, undo, remove } = this.#parts;
    const focused = this.#root.contains(document.activeElement) ? /** @type {Found} */ (document.activeElement) : null;
    const { labels = {} } = this.#guide;
    for (const [place, { slots, node, button }] of this.#places) {
      const cards = this.#moves.flatMap((move, at) => (move.place === place ? [this.#cardNode(move, at, labels[move.card])] : []));
      const aimed = place === this.#aim && !this.#picked && !this.#swapping;
      node.replaceChildren(button, ...cards, ...repeated(Math.max(slots - cards.length, 0), "slot"));
      node.classList.toggle("aimed", aimed);
      node.classList.toggle("open", this.#open.includes(place));
      button.setAttribute("aria-pressed", aimed);
      button.disabled = !this.#open.includes(place) && !this.#picked;
    }
    this.#deck.draw({ used: this.#moves.map((move) => move.card), jokers: this.#table.jokers });
    prompt.textContent = this.#prompt();
    undo.disabled = !this.#history.length && !this.#moves.length;
    remove.hidden = !this.#picked || !this.#options.removable;
    if (focused) (focused.isConnected && !focused.disabled && !focused.hidden ? focused : this.#root).focus({ preventScroll: true });
  }

  #cardNode(move, at, label) {
    const node =
      move.card === UNKNOWN
        ? element("button", { type: "button", class: "card back", "aria-label": "Unknown card" })
        : cardButton(move.card);
    node.dataset.move = at;
    if (label) {
      node.dataset.label = label.mark;
      node.setAttribute("aria-description", label.words);
    }
    node.classList.toggle("picked", move === this.#picked);
    return node;
  }

  #prompt() {
    const card = this.#picked?.card;
    if (card) return `Tap a card to replace the ${card === UNKNOWN ? "unknown one" : cardWords(card).toLowerCase()}.`;
    if (this.#swapping) return "Tap the card to swap.";
    const aim = this.#aim ? `${this.#places.get(this.#aim).words}: tap its cards.` : "";
    return this.#guide.prompt ?? aim;
  }
}

const sameSeat = (place, other) => place.includes(".") && place.split(".")[0] === other?.split(".")[0];

function build(root, deck) {
  const button = (label, name) => element("button", { type: "button", class: "small", [name]: "" }, label);
  const parts = {
    seats: element("div", { class: "felt-seats" }),
    trays: element("div", { class: "felt-trays" }),
    prompt: element("p", { class: "felt-prompt", "aria-live": "polite" }),
    error: element("p", { class: "notice error", role: "alert", hidden: "" }),
    undo: button("Undo", "data-undo"),
    remove: button("Remove", "data-remove"),
  };
  parts.table = element("div", { class: "felt" }, parts.seats, parts.trays);
  parts.tools = element("div", { class: "felt-tools" }, parts.prompt, parts.remove, parts.undo);
  const keys = element("p", { class: "board-keys" }, "Or type a rank and a suit, such as Q S. Arrows aim, and Backspace undoes.");
  root.classList.add("felt-and-deck");
  root.tabIndex = -1;
  root.replaceChildren(parts.table, parts.tools, deck.node, parts.error, keys);
  return parts;
}
