// Shows only the parts of the Generate form that apply, and withdraws a quote once the form changes.

import { followFormat, offer, show } from "./rules-form.js";

const form = document.querySelector("[data-generate-form]");
const themes = JSON.parse(document.getElementById("format-themes").textContent);
const { format, seat, source, theme } = form.elements;

// A library is heads-up, so there is no number of opponents to fit.
followFormat(form, null, () => {
  for (const part of form.querySelectorAll("[data-source]")) show(part, part.dataset.source === source.value);
  offer(theme, (key) => !key || themes[format.value].includes(key));
  show(seat.closest(".field"), source.value === "deal" && format.value !== "taiwanese");
});

form.addEventListener("input", () => {
  const { accept } = form.elements;
  accept?.replaceChildren("The form changed: see the new cost");
  accept?.removeAttribute("name");
});
form.querySelector('[aria-invalid="true"]:enabled')?.focus();
