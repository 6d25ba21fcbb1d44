// One step of a lesson: a hand to set, or a question to tap. A miss gets a hint and another try.

import { api } from "./api.js";
import { Board } from "./board.js";
import { keyOf } from "./cards.js";
import { keep, ready } from "./offline/device.js";
import { say } from "./notices.js";
import { referenceButton } from "./reference.js";

const part = (name) => document.querySelector(`[data-${name}]`);
const { url, lesson, step, last, question, next, label } = JSON.parse(document.getElementById("lesson").textContent);

function tell(text, tone) {
  part("mark").className = `notice ${tone}`;
  say(part("mark"), text);
}

/** With no network: the mark that the server gave this answer when the device stored the course. */
async function storedMark(answer, error) {
  const course = error.status ? null : await globalThis.caches?.match("/offline/course/", { ignoreVary: true });
  if (!course) throw error;
  const { marks } = (await course.json())[`${location.pathname}?step=${step}`];
  const marked = marks.find((each) => each.for.includes(question ? keyOf(answer) : answer)) ?? marks.at(-1);
  if (marked.right && last) await ready.then(() => keep({ client_id: crypto.randomUUID(), lesson }));
  return marked;
}

/** The server's mark, or null if it could not be had. */
async function mark(answer) {
  try {
    const marked = await api(url, { step, answer }, { retries: navigator.onLine ? 2 : 0 }).catch((error) => storedMark(answer, error));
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
