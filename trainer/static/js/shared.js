// The question of a public link.

import { ownSet } from "./own-set.js";

const root = document.querySelector("[data-board]");
if (root) ownSet(root, () => root.dataset.link)();
