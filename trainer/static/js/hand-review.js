// A link to a decision unfolds it. Arriving from the felt ends the draft, or the picture, of the hand that was entered.

import { DRAFT, nextHand } from "./hand-taps.js";
import { removeSent } from "./picture-shelf.js";

function unfold() {
  const decision = /^#street-\d$/.test(location.hash) && document.querySelector(location.hash);
  if (!decision) return;
  decision.closest("details").open = true;
  decision.scrollIntoView();
}

if (location.hash === "#entered") {
  const draft = removeSent() ? null : JSON.parse(sessionStorage.getItem(DRAFT));
  if (draft?.players) sessionStorage.setItem(DRAFT, JSON.stringify(nextHand(draft)));
  history.replaceState(null, "", location.pathname);
}
addEventListener("hashchange", unfold);
unfold();
