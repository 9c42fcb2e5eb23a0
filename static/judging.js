// On a judging screen every action brings the next screen. This decides what becomes of keys and typing meanwhile:
// each is applied to what the person saw, or visibly refused.

const judging = document.getElementById("screen");
const tooSoon = document.getElementById("too-soon");
const UNDO_KEY = "z";

let pending = null; // the request that is out
let heldKeys = []; // to be pressed once it is back
let wasLost = false; // the last request got no reply, so the server may know more than this page
let isLeaving = false;

function tell(message) {
  tooSoon.textContent = message;
  tooSoon.hidden = false;
}

// A shortcut that opens a field or a dialog stores nothing, so it need not wait.
const storesNothing = (element) => element?.matches(`${TAKES_TEXT}, [data-opens], [data-closes]`);

document.addEventListener("shortcut", (event) => {
  const { key, element } = event.detail;
  if (isLeaving) return event.preventDefault();
  if (pending) {
    if (storesNothing(element) || (!element && key !== UNDO_KEY)) return;
    event.preventDefault();
    if (key === UNDO_KEY || pending.keepsQuestion || element.matches("a[href]")) heldKeys.push(key);
    else tell(`${key.length === 1 ? key.toUpperCase() : key} was not applied: it came before the next screen did.`);
  } else if (key === UNDO_KEY && wasLost && !element?.closest("dialog")) {
    event.preventDefault();
    htmx.ajax("get", location.href, { source: judging });
    tell("Nothing was undone, since your last answer was not confirmed. This is what is stored; Z takes it back.");
  } else if (element) {
    tooSoon.hidden = true;
    isLeaving = element.matches("a[href]");
  }
});

addEventListener("pageshow", () => (isLeaving = false));
tooSoon.addEventListener("click", () => (tooSoon.hidden = true));

judging.addEventListener("htmx:confirm", (event) => {
  if (!pending) return;
  event.preventDefault();
  tell("That was not applied: it came before the next screen did.");
});

judging.addEventListener("htmx:beforeSend", ({ target, detail }) => {
  pending = {
    keepsQuestion: "keepsQuestion" in target.dataset,
    commentSent: detail.requestConfig.formData.get("comment"),
    isTyping: false,
  };
  // htmx reports the end on an element that the swap has removed, but the request itself is still there.
  detail.xhr.addEventListener("loadend", () => finish(detail.xhr.status));
});

for (const name of ["focusin", "input"]) {
  judging.addEventListener(name, ({ target }) => {
    if (pending && target.matches(TAKES_TEXT)) pending.isTyping = true;
  });
}

judging.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!pending || !detail.shouldSwap) return;
  const comment = document.getElementById("comment");
  const focused = document.activeElement;
  const field = pending.isTyping && judging.contains(focused) && focused.matches(TAKES_TEXT) ? focused : null;
  const isUnsent = comment && ![pending.commentSent, comment.defaultValue].includes(comment.value);
  pending.typed = field ?? (isUnsent ? comment : null);
  pending.hadFocus = Boolean(field);
});

// What the person was typing must keep the focus, or their next letters would be taken for shortcuts.
function carryOnTyping({ typed, hadFocus }) {
  const comment = typed.id === "comment" && document.getElementById("comment");
  const field = comment || document.querySelector("#typed-too-soon input");
  field.value = typed.value;
  field.hidden = false;
  if (comment) tell("Your comment was not sent yet. It goes with your answer to the question now shown.");
  else field.closest("dialog").showModal();
  if (hadFocus) field.focus();
}

function finish(status) {
  const ended = pending;
  const keys = heldKeys;
  [pending, heldKeys] = [null, []];
  wasLost = status === 0 || status >= 500;
  if (ended.typed) carryOnTyping(ended);
  if (status >= 200 && status < 300) keys.forEach(pressKey);
  else if (keys.length) tell(`${keys.join(", ").toUpperCase()} was not applied, because the step before it failed.`);
}
