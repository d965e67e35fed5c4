// The HTTP API, and what the whole console knows of it.

/** The session, the status, and how far the service's clock is ahead of this one. */
export const known = { session: null, status: null, skew: 0 };

/** Its status is 0 where no answer of Tiercel's came. */
class Failure extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export async function call(method, path, body) {
  let response, answer;
  try {
    response = await fetch("/api/v1/" + path, {
      method,
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(method === "GET" ? 8000 : 20000),
    });
    answer = await response.json();
  } catch {
    throw new Failure(0, "Tiercel did not answer");
  }
  if (!response.ok) throw new Failure(response.status, answer.error);
  return answer;
}

export function query(parameters) {
  const text = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)).toString();
  return text && "?" + text;
}

export const get = (path, parameters = {}) => call("GET", path + query(parameters));
export const list = async (path, parameters) => (await get(path, parameters)).items;

/** For what a page can do without, as it does without repairs while ZooKeeper is away. */
export function orElse(promise, fallback) {
  return promise.catch(failure => {
    if (failure.status === 404 || failure.status === 503) return fallback;
    throw failure;
  });
}

export const mayAct = () => known.session?.role === "operator";

/** Has the page read everything again. */
export const refresh = () => dispatchEvent(new Event("refresh"));
