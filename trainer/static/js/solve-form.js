// Shows only the parts of the solve form that the format and the number of opponents call for, and draws what is typed.

import { boardNode, cardsNode, element } from "./cards.js";
import { readCards, readRows } from "./picker.js";
import { followFormat, offer, show } from "./rules-form.js";

const form = document.querySelector("[data-solve-form]");
const { format, opponents } = form.elements;

followFormat(form, opponents, (facts) => {
  const openFace = format.value !== "taiwanese";
  const fantasy = facts.fantasy.length > 1 ? `${facts.fantasy[0]} to ${facts.fantasy.at(-1)}` : facts.fantasy[0];
  document.getElementById("id_hand_helptext").textContent = openFace
    ? `5 cards for an opening, ${facts.draw} on a later street, or ${fantasy} in Fantasyland.`
    : "All 7 cards.";
  show(form.elements.board.closest(".field"), openFace);
  form.querySelectorAll("[data-opponent]").forEach((seat, index) => {
    const hidden = seat.querySelector("select");
    const seated = openFace && index < opponents.value;
    offer(hidden, (cards) => !cards || facts.fantasy.includes(Number(cards)));
    show(seat, seated);
    show(seat.querySelector("[data-cards]").closest(".field"), seated && !hidden.value);
  });
});

function drawing(box) {
  const cards = readCards(box.value);
  if (!cards.length) return [];
  const rows = readRows(box.value).map((row) => row.join(" "));
  if (box.dataset.cards === "board") return [boardNode(rows.join(" / "), format.value, { size: "sm" })];
  const count = `${cards.length} card${cards.length === 1 ? "" : "s"}`;
  return [cardsNode(cards.join(" "), "sm"), element("span", { class: "muted small" }, count)];
}

// A phone's text box shows about seven cards of a Fantasyland hand's seventeen.
for (const box of form.querySelectorAll("[data-cards]")) {
  const preview = element("div", { class: "cluster", "aria-hidden": "true", "data-preview": box.name });
  const draw = () => {
    preview.replaceChildren(...drawing(box));
    preview.hidden = !preview.childElementCount;
  };
  box.parentElement.after(preview);
  box.addEventListener("input", draw);
  window.addEventListener("pageshow", draw);
  draw();
}

form.querySelector('[aria-invalid="true"]:enabled')?.focus();
