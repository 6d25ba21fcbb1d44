// The screenshot beside the felt: has it read, and turns what was read into taps.

import { ApiError, api } from "./api.js";
import { cardsNode, splitCards, splitRows } from "./cards.js";
import { rowOf } from "./felt.js";
import { DISCARDS, FULL_BOARD, IN_HAND } from "./hand-taps.js";
import { say } from "./notices.js";
import * as shelf from "./picture-shelf.js";

const part = (name) => document.querySelector(`[data-picture-${name}]`);

async function read(picture) {
  if (picture.size > shelf.MOST_BYTES) {
    throw new ApiError(413, { message: `That file is ${(picture.size / 1e6).toFixed(1)} MB; a picture may have ${shelf.MOST_BYTES / 1e6} MB.` });
  }
  const body = new FormData();
  body.append("picture", new Blob([picture.bytes]), "picture");
  const reading = await api("/api/v1/pictures/", body);
  await shelf.note(picture.id, { reading });
  return reading;
}

/** One at a time, so that they are ready when their turn comes. A failure is told then. */
async function readAhead(pictures) {
  for (const picture of pictures.filter(({ reading }) => !reading).slice(0, 3)) await read(picture).catch(() => {});
}

function show(picture, others) {
  const image = part("image");
  const reader = new FileReader();
  reader.onload = () => (image.src = String(reader.result));
  image.onload = () => (image.hidden = false);
  reader.readAsDataURL(new Blob([picture.bytes], { type: picture.type }));
  part("name").textContent = picture.name + (others.length ? ` · ${others.length} more to check` : "");
  part("shown").hidden = false;
  part("skip").textContent = others.length ? "Next picture" : "Close";
  part("clear").hidden = !others.length;
  const leave = (pictures) => async () => {
    await shelf.remove(...pictures.map(({ id }) => id));
    location.replace(shelf.PAGE);
  };
  part("skip").addEventListener("click", leave([picture]));
  part("clear").addEventListener("click", leave([picture, ...others]));
}

/** The first picture that waits, with its `reading` and whether `more` follow. There is none if it cannot be read. */
export async function nextPicture() {
  if (location.hash === "#entered") await shelf.removeSent();
  history.replaceState(null, "", location.pathname);
  await shelf.takeShared();
  const [picture, ...others] = await shelf.waiting();
  part("none").hidden = Boolean(picture);
  if (!picture) return null;
  show(picture, others);
  try {
    const reading = picture.reading ?? (await read(picture));
    const laid = splitCards([...reading.boards, reading.hand, reading.dead].join(" "));
    const loose = reading.cards.filter((card) => !laid.includes(card));
    const words = reading.boards.length ? "Also seen, and left off the table: " : "No Open-Face table was found, only these cards: ";
    part("loose").replaceChildren(...(loose.length ? [words, cardsNode(loose.join(" "), "sm")] : []));
    return { id: picture.id, reading, more: others.length > 0 };
  } catch (error) {
    say(part("error"), error);
    part("again").hidden = error.status >= 400 && error.status < 429;
    part("again").addEventListener("click", () => location.reload());
    return null;
  } finally {
    part("busy").hidden = true;
    readAhead(others);
  }
}

/** A draft of the hand. Opponents sit clockwise from the player, who acts in the `usual` place. */
export function draftOf({ boards, hand, dead }, usual) {
  const players = Math.max(2, boards.length);
  const seat = Math.min(usual.seat ?? 0, players - 1);
  const into = (place, cards) => cards.map((card) => ({ card, place }));
  const seatOf = (at) => (at === boards.length - 1 ? seat : (seat + 1 + at) % players);
  const moves = boards.flatMap((board, at) => splitRows(board).flatMap((cards, row) => into(rowOf(seatOf(at), row), cards)));
  return {
    room: usual.room,
    players,
    seat,
    names: usual.players === players ? usual.names : [],
    assumed: Array(players).fill(true),
    holding: splitRows(boards.at(-1)).flat().length < FULL_BOARD,
    moves: [...moves, ...into(IN_HAND, splitCards(hand)), ...into(DISCARDS, splitCards(dead))],
  };
}
