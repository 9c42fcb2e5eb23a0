// Requests in JSON, whose failures carry the server's own words.

const PATIENCE_MS = 20_000;

export class Failure extends Error {
  // A status of 0 means that no reply came.
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export async function ask(address, body) {
  // With this header the server refuses in plain text, where it would otherwise redirect.
  const options = { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout(PATIENCE_MS) };
  if (body) {
    options.headers["X-CSRFToken"] = document.querySelector("[name=csrfmiddlewaretoken]").value;
    options.headers["Content-Type"] = "application/json";
    Object.assign(options, { method: "POST", body: JSON.stringify(body) });
  }
  let response;
  try {
    response = await fetch(address, options);
    if (response.ok) return await response.json();
  } catch {
    throw new Failure(0, "The server did not answer.");
  }
  const inWords = response.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Failure(response.status, inWords ? await response.text() : "The server refused that.");
}
