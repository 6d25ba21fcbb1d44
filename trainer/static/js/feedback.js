// The feedback beside the board. While a grade is an estimate, it asks again until the rollouts are in.

import { api } from "./api.js";

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 5000;

export class Feedback {
  #panel = document.querySelector("[data-feedback]");
  #recap = document.querySelector("[data-recap]");
  #onUpdate;
  #watching = null;

  /** `onUpdate` gets the graded answer again whenever rollouts have changed it. */
  constructor(onUpdate = () => {}) {
    this.#onUpdate = onUpdate;
  }

  show(graded, url) {
    this.#draw(graded);
    scrollTo({ top: 0 });
    this.#watching = graded.provisional ? url : null;
    if (graded.provisional) this.#watch(url);
  }

  clear() {
    this.#watching = null;
    this.#panel.replaceChildren();
    scrollTo({ top: 0 });
  }

  #draw({ html }) {
    this.#panel.innerHTML = html.feedback;
    this.#recap.innerHTML = html.recap;
  }

  async #watch(url) {
    for (let wait = FIRST_WAIT_MS; this.#watching === url; wait = Math.min(wait * 1.3, LONGEST_WAIT_MS)) {
      await new Promise((resolve) => setTimeout(resolve, wait));
      if (this.#watching !== url) return;
      // A failed try changes nothing on the page, and the next may get through.
      const graded = await api(url).catch(() => null);
      if (graded && !graded.provisional && this.#watching === url) {
        this.#draw(graded);
        this.#onUpdate(graded);
        return;
      }
    }
  }
}
