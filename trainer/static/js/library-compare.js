// Lets a player lay out a set on the board, to see it beside the best.

import { Board } from "./board.js";

const place = document.querySelector("[data-board]");
if (place) {
  const form = document.querySelector("[data-compare-form]");
  const board = new Board(place, {
    submitLabel: "Compare",
    onSubmit(set) {
      form.elements.first.value = set;
      form.requestSubmit();
    },
  });
  board.load(JSON.parse(document.getElementById("question").textContent));
  // Going back restores the page as it was left, with the board locked.
  window.addEventListener("pageshow", (event) => event.persisted && board.unlock());
}
