// One step of a lesson: a hand to set, or a question to tap. A miss gets a hint and another try.

import { api } from "./api.js";
import { Board } from "./board.js";
import { say } from "./notices.js";
import { referenceButton } from "./reference.js";

const part = (name) => document.querySelector(`[data-${name}]`);
const { url, step, question, next, label } = JSON.parse(document.getElementById("lesson").textContent);

function tell(text, tone) {
  part("mark").className = `notice ${tone}`;
  say(part("mark"), text);
}

/** The server's mark, or null if it could not be had. */
async function mark(answer) {
  try {
    const marked = await api(url, { step, answer }, { retries: 2 });
    tell(`${marked.right ? "Right." : "Not yet."} ${marked.text}`, marked.right ? "success" : "warning");
    part("prompt").hidden = marked.right && Boolean(question);
    return marked;
  } catch (error) {
    tell(error, "error");
    return null;
  }
}

function setHand() {
  let answer;
  // A lesson explains a foul itself, so it does not ask first.
  const board = new Board(part("board"), { graded: true, onSubmit: check, onNext: () => location.assign(next) });

  async function check(set) {
    const marked = await mark(set);
    answer = marked?.answer ?? answer;
    part("show").hidden = !answer || Boolean(marked?.right);
    if (marked?.right) board.offerNext(label);
    else if (marked) board.load(question);
    else board.unlock();
  }

  part("show").addEventListener("click", () => board.load(question, { placed: answer }));
  board.load(question);
}

function askQuestion() {
  const options = [...document.querySelectorAll("[data-option]")];
  part("tools").append(referenceButton(() => ({ format: "pineapple", house: {} })));
  for (const option of options) {
    option.addEventListener("click", async () => {
      const marked = await mark(option.dataset.option);
      if (!marked) return;
      for (const spent of marked.right ? options : [option]) spent.disabled = true;
      option.classList.toggle("right", marked.right);
      if (!marked.right) return;
      part("next").hidden = false;
      part("next").focus();
    });
  }
}

if (question) setHand();
else askQuestion();
