// What the site has to say is on the screen when it says it, with a way forward.

import { ApiError, signInWanted } from "./api.js";
import { element } from "./cards.js";

const PROBLEMS = '.errorlist, .notice.error, [role="alert"]';

/** Fills a notice with text or with an ApiError and its link. Nothing hides it. */
export function say(notice, problem) {
  const link = problem?.link?.href ? [" ", element("a", { href: problem.link.href }, problem.link.text)] : [];
  notice.replaceChildren(problem?.message ?? problem ?? "", ...link);
  notice.hidden = !problem;
  if (problem) notice.scrollIntoView({ block: "nearest" });
}

/** For a problem that has no place of its own on the page. */
export function toast(problem) {
  document.querySelector(".toast")?.remove();
  if (!problem) return;
  const notice = element("p");
  const close = element("button", { type: "button", class: "small" }, "Close");
  close.addEventListener("click", () => toast(null));
  document.body.append(element("div", { class: "toast notice error", role: "alert" }, notice, close));
  say(notice, problem);
}

function reveal(root) {
  const problem = [...root.querySelectorAll(PROBLEMS)].find((node) => node.textContent.trim() && !node.closest("[hidden]"));
  const node = problem ?? root.querySelector(".messages");
  if (!node) return;
  for (let fold = node.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  const { top, bottom } = node.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight * 0.75) node.scrollIntoView({ block: "center" });
}

// After the browser's own jump to an address's #fragment.
addEventListener("load", () => setTimeout(() => reveal(document.body)));

/** A failed poll says nothing, as the next one may get through. */
const wasAsked = ({ detail }) => Boolean(detail.requestConfig?.triggeringEvent?.isTrusted);

addEventListener("htmx:sendError", (event) => wasAsked(event) && toast(new ApiError(0)));
addEventListener("htmx:beforeSwap", (event) => {
  const { xhr, isError } = event.detail;
  if (signInWanted(xhr.responseURL)) {
    event.preventDefault();
    toast(new ApiError(401));
  } else if (isError && wasAsked(event)) {
    const refusal = new DOMParser().parseFromString(xhr.response, "text/html").querySelector("[data-refusal]");
    toast(new ApiError(xhr.status, { message: refusal?.textContent }));
  }
});
