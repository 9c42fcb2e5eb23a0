// Small behaviours that templates ask for with data attributes, and what to say when a request fails.

const alertBox = document.getElementById("alert");

function warn(message) {
  // A modal dialog covers everything outside it.
  (document.querySelector("dialog[open]") ?? document.getElementById("main")).append(alertBox);
  alertBox.textContent = message;
  alertBox.hidden = false;
}

document.addEventListener("click", ({ target }) => {
  const opened = document.getElementById(target.closest("[data-opens]")?.dataset.opens);
  if (opened instanceof HTMLDialogElement) {
    opened.showModal();
  } else if (opened) {
    opened.hidden = false;
    opened.focus();
  }
  target.closest("[data-closes]")?.closest("dialog").close();
  if (target === alertBox) alertBox.hidden = true;
});

// What each form last sent, while the page waits for the next one. A download brings none, so this runs out.
const RESEND_AFTER_MS = 4000;
let sent = new WeakMap();
addEventListener("pageshow", () => (sent = new WeakMap()));

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented) return;
  const content = JSON.stringify([event.submitter?.formAction, ...new FormData(form, event.submitter)]);
  const last = sent.get(form);
  const isRepeat = form.method === "post" && last?.content === content && Date.now() - last.at < RESEND_AFTER_MS;
  if (isRepeat || (form.dataset.confirm && !confirm(form.dataset.confirm))) event.preventDefault();
  else sent.set(form, { content, at: Date.now() });
});

// A button that is replaced between press and release gets no click, so the part that follows a job waits.
let isPressed = false;
for (const name of ["pointerdown", "pointerup", "pointercancel", "keydown", "keyup", "dragend", "contextmenu"]) {
  addEventListener(name, ({ type, key }) => (isPressed = type === "pointerdown" || (type === "keydown" && key === " ")));
}
addEventListener("pointermove", ({ buttons }) => (isPressed &&= buttons > 0)); // a menu may swallow the release
addEventListener("blur", () => (isPressed = false));

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (isPressed && detail.target.id === "live" && detail.requestConfig.elt === detail.target) detail.shouldSwap = false;
});

document.addEventListener("change", ({ target }) => {
  if ("ticksAll" in target.dataset) {
    for (const box of target.closest("table").querySelectorAll("tbody tr:not([hidden]) [type=checkbox]")) {
      box.checked = target.checked;
    }
  }
  target.closest("form[data-submit-on-change]")?.requestSubmit();
});

document.addEventListener("input", ({ target }) => {
  if (!target.dataset.filters) return;
  const folded = (text) => text.normalize("NFKC").toLowerCase();
  const rows = [...document.getElementById(target.dataset.filters).tBodies[0].rows];
  for (const row of rows) {
    row.hidden = !folded(row.dataset.text).includes(folded(target.value.trim()));
    // A decision must not reach rows that the person cannot see.
    if (row.hidden) row.querySelectorAll("[type=checkbox]").forEach((box) => (box.checked = false));
  }
  document.getElementById(`${target.dataset.filters}-none`).hidden = rows.some((row) => !row.hidden);
});

document.addEventListener("htmx:xhr:progress", ({ target, detail }) => {
  const bar = target.matches("form[enctype]") && target.querySelector("progress");
  if (!bar || !detail.total) return;
  bar.hidden = false;
  bar.value = detail.loaded / detail.total;
});

document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  const { xhr, successful, requestConfig } = detail;
  if (successful) {
    // Polls and suggestions are not the person's next try.
    if (!target.matches("#live, input")) alertBox.hidden = true;
    return;
  }
  if (target.matches("form[enctype]")) {
    target.reset();
    target.querySelector("progress").hidden = true;
  }
  if (xhr.status === 413) warn("That is larger than the server accepts. Split it, or pack it with gzip.");
  else if (xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) warn(xhr.responseText);
  else if (xhr.status === 403 || xhr.status === 404) warn("That was refused. Reload the page and try again.");
  else if (requestConfig.verb === "get") warn("The server did not answer. Check the connection.");
  else warn("The server did not confirm that. Try again: an answer sent twice counts once.");
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id !== "screen") return;
  const news = [...target.querySelectorAll("[data-announce]")].map((element) => element.innerText);
  document.getElementById("announcer").textContent = news.join(" ");
});
