// The page asks again every few seconds. If that fails, what it shows is no longer true.

for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(failure, () => {
    document.querySelector("#status-now").hidden = true;
    document.querySelector("#status-lost").hidden = false;
  });
}
