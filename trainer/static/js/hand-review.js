// A link to a decision unfolds it. Arriving from the felt ends the draft of the hand that was entered.

import { DRAFT } from "./hand-taps.js";

function unfold() {
  const decision = /^#street-\d$/.test(location.hash) && document.querySelector(location.hash);
  if (!decision) return;
  decision.closest("details").open = true;
  decision.scrollIntoView();
}

if (location.hash === "#entered") {
  const { players, seat, room, forgot } = JSON.parse(sessionStorage.getItem(DRAFT)) ?? {};
  // The next hand is likely at the same table, with the button moved on.
  if (players) sessionStorage.setItem(DRAFT, JSON.stringify({ players, room, forgot, seat: (seat + players - 1) % players }));
  history.replaceState(null, "", location.pathname);
}
addEventListener("hashchange", unfold);
unfold();
