// A board on which the player sets a page's question. The set goes in the address, and the server grades it there.

import { Board } from "./board.js";

/** `linkOf()` is the address to which the set is added. */
export function ownSet(root, linkOf) {
  const board = new Board(root, { onSubmit: (set) => location.assign(`${linkOf()}&${new URLSearchParams({ set })}`) });
  // Going back restores the page as it was left, with the board locked.
  addEventListener("pageshow", (event) => event.persisted && board.unlock());
  return () => board.load(JSON.parse(document.getElementById("question").textContent));
}
