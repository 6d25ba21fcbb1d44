// Requests to our own server, with the CSRF token and one shape of error.

const OFFLINE = "Setwise could not be reached. Check your connection and try again.";
const RETRY_PAUSE_MS = 600;
const PATIENCE_MS = 20000; // a phone that loses its signal may never report the failure
const PROXY_FAULTS = [502, 503, 504];

export class ApiError extends Error {
  /** `status` is 0 when no reply came. `message` is always fit to show. */
  constructor(status, { code = "error", message = `The server answered ${status}. Try again.`, field = null } = {}) {
    super(message);
    Object.assign(this, { status, code, field });
  }
}

/** The cookie comes first, as signing in from another tab replaces the token in this page. */
export function csrfToken() {
  const cookie = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/);
  return cookie?.[1] ?? document.querySelector('meta[name="csrf-token"]').content;
}

/**
 * GETs `url`, or POSTs `body` as JSON. Give `retries` only where sending twice counts once.
 * With `as: "text"` the reply is a fragment of a page rather than JSON.
 */
export async function api(url, body, { method, headers = {}, retries = 0, as = "json" } = {}) {
  const request = {
    method: method ?? (body === undefined ? "GET" : "POST"),
    headers: { Accept: as === "json" ? "application/json" : "*/*", "X-CSRFToken": csrfToken(), ...headers },
  };
  if (body !== undefined) {
    request.headers["Content-Type"] = "application/json";
    request.body = JSON.stringify(body);
  }
  const { response, text } = await send(url, request, retries);
  if (!response.ok) throw new ApiError(response.status, errorIn(text));
  if (response.redirected && new URL(response.url).searchParams.has("next")) {
    throw new ApiError(401, { code: "not_authenticated", message: "You are signed out. Reload the page to sign in." });
  }
  return as === "text" ? text : text ? JSON.parse(text) : null;
}

async function send(url, request, retries) {
  for (let attempt = 0; ; attempt += 1) {
    try {
      const response = await fetch(url, { ...request, signal: retries ? AbortSignal.timeout(PATIENCE_MS) : null });
      const text = await response.text();
      if (attempt >= retries || !PROXY_FAULTS.includes(response.status)) return { response, text };
    } catch {
      if (attempt >= retries) throw new ApiError(0, { code: "offline", message: OFFLINE });
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_PAUSE_MS * (attempt + 1)));
  }
}

function errorIn(text) {
  try {
    return JSON.parse(text).error ?? {};
  } catch {
    return {};
  }
}
