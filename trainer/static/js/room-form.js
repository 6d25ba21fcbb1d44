import { followFormat, offer } from "./rules-form.js";

const form = document.querySelector("[data-room-form]");
followFormat(form, null, (facts) => offer(form.elements.players, (count) => count <= facts.players));
