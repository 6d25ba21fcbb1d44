// Fits a form of trainer/ui/forms.py to the format that is chosen.

/** Hides a part of a form. Its fields keep what was typed, but are not sent. */
export function show(part, shown) {
  part.hidden = !shown;
  for (const field of part.querySelectorAll("input, select")) field.disabled = !shown;
}

/** Leaves only the options that pass, and falls back to the nearest one before them. */
export function offer(select, passes) {
  const options = [...select.options];
  for (const option of options) option.hidden = option.disabled = !passes(option.value);
  if (select.selectedOptions[0]?.disabled) {
    select.value = options.slice(0, select.selectedIndex).findLast((option) => !option.disabled).value;
  }
}

/** Calls `fit(facts)` now and after each change. `opponents` is the select that counts them, if any. */
export function followFormat(form, opponents, fit = () => {}) {
  const formats = JSON.parse(document.getElementById("format-facts").textContent);
  function update() {
    const facts = formats[form.elements.format.value];
    if (opponents) offer(opponents, (count) => count < facts.players);
    for (const field of form.querySelectorAll('[data-house-rules] [name]:not([name="stack"])')) {
      show(field.closest(".field"), field.name in facts.house);
      field.placeholder = facts.house[field.name] ?? "";
    }
    fit(facts);
  }
  form.addEventListener("change", update);
  window.addEventListener("pageshow", update);
  update();
}
