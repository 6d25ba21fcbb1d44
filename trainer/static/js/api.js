// Requests to our own server, with the CSRF token and one shape of error.

const SIGN_IN = "/accounts/login/";
const PLANS = "/pricing/";
const CODES = { 0: "offline", 401: "not_authenticated" };
const OWN_WORDS = {
  offline: "Setwise could not be reached. Check your connection and try again.",
  not_authenticated: "You have been signed out.",
};
const RETRY_PAUSE_MS = 600;
const PATIENCE_MS = 20000; // a phone that loses its signal may never report the failure
const OFFLINE_PAGE = "/offline/";

const isProxyFault = ({ status }) => status >= 502;

export class ApiError extends Error {
  /** `status` is 0 when no reply came from Setwise. `message` is always fit to show, and `link` is the way on, if there is one. */
  constructor(status, { code = CODES[status] ?? "error", message = null, field = null } = {}) {
    super(OWN_WORDS[code] ?? message ?? `The server answered ${status}. Try again.`);
    Object.assign(this, { status, code, field, link: null });
    const here = encodeURIComponent(location.pathname === OFFLINE_PAGE ? "/" : location.pathname + location.search);
    if (code === "not_authenticated") this.link = { text: "Sign in", href: `${SIGN_IN}?next=${here}` };
    else if (status === 402) this.link = { text: "Compare plans", href: PLANS };
  }
}

/** Whether a request was redirected to the sign-in page. */
export const signInWanted = (finalUrl) => Boolean(finalUrl) && new URL(finalUrl).pathname === SIGN_IN;

/** The cookie comes first, as signing in from another tab replaces the token in this page. */
export function csrfToken() {
  const cookie = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/);
  return cookie?.[1] ?? document.querySelector('meta[name="csrf-token"]').content;
}

/**
 * GETs `url`, or POSTs `body`, as JSON unless it is a form. Give `retries` only where sending twice counts once.
 * With `as: "text"` the reply is a fragment of a page rather than JSON.
 */
export async function api(url, body, { method = null, headers = {}, retries = 0, as = "json" } = {}) {
  const request = {
    method: method ?? (body === undefined ? "GET" : "POST"),
    headers: { Accept: as === "json" ? "application/json" : "*/*", "X-CSRFToken": csrfToken(), ...headers },
  };
  if (body instanceof FormData) {
    request.body = body;
  } else if (body !== undefined) {
    request.headers["Content-Type"] = "application/json";
    request.body = JSON.stringify(body);
  }
  const { response, text } = await send(url, request, retries);
  if (!response.ok) {
    const error = errorIn(text);
    throw new ApiError(isProxyFault(response) && !error.code ? 0 : response.status, error);
  }
  if (signInWanted(response.url)) throw new ApiError(401);
  return as === "text" ? text : text ? JSON.parse(text) : null;
}

async function send(url, request, retries) {
  for (let attempt = 0; ; attempt += 1) {
    const patience = new AbortController();
    const timer = retries && setTimeout(() => patience.abort(), PATIENCE_MS);
    try {
      const response = await fetch(url, { ...request, signal: patience.signal });
      const text = await response.text();
      if (attempt >= retries || !isProxyFault(response)) return { response, text };
    } catch {
      if (attempt >= retries) throw new ApiError(0);
    } finally {
      clearTimeout(timer);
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
