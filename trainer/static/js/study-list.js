import { followFormat } from "./rules-form.js";

followFormat(document.querySelector("[data-source]"));
