// Shows the Save button once something is typed, and warns before that is left unsaved.

const save = document.querySelector("[data-save]");
const warn = (event) => event.preventDefault();

save.hidden = !save.form.querySelector(".notice.error");
save.form.addEventListener("input", () => {
  save.hidden = false;
  window.addEventListener("beforeunload", warn);
});
window.addEventListener("submit", (event) => {
  if (event.target === save.form && !event.defaultPrevented) window.removeEventListener("beforeunload", warn);
});
