import { followFormat } from "./rules-form.js";

const form = document.querySelector("[data-table-form]");
followFormat(form, form.elements.bots);
