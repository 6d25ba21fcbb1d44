// Shows only the parts of the solve form that the format and the number of opponents call for.

import "./picker.js";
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

form.querySelector('[aria-invalid="true"]:enabled')?.focus();
