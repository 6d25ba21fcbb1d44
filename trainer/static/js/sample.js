// The visitor's hand on the front page.

import { api } from "./api.js";
import { Board } from "./board.js";
import { Feedback } from "./feedback.js";

const { token, question } = JSON.parse(document.getElementById("sample").textContent);
const url = `/api/v1/sample/${encodeURIComponent(token)}/?html=1`;
const feedback = new Feedback();
const board = new Board(document.querySelector("[data-board]"), {
  graded: true,
  submitLabel: "Check my set",
  onSubmit: check,
  onNext: () => location.assign(document.querySelector("[data-signup]").dataset.signup),
});

async function check(set) {
  try {
    feedback.show(await api(url, { board: set }, { retries: 2 }), url);
  } catch (error) {
    board.unlock();
    board.showError(error);
    return;
  }
  document.querySelector("[data-after]").hidden = false;
  board.offerNext("Start your free trial");
}

board.load(question, { showOpponents: false });
