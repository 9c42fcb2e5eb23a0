// An element with data-key is clicked, or focused if it takes text, when that key is pressed.

const TAKES_TEXT = "textarea, select, input:not([type=checkbox], [type=radio], [type=file])";

function keyOf(event) {
  // On a Cyrillic or Greek layout, the key's place stands for the Latin letter.
  if (/^\P{ASCII}$/u.test(event.key) && event.code.startsWith("Key")) return event.code.slice(3).toLowerCase();
  return event.key.length === 1 ? event.key.toLowerCase() : event.key;
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !event.key) return;
  const focused = event.target;
  if (focused.matches(TAKES_TEXT)) {
    if (event.key === "Enter" && "enterLeaves" in focused.dataset) {
      event.preventDefault();
      focused.blur();
    } else if (event.key === "Escape" && !focused.closest("dialog")) {
      focused.blur();
    }
    return;
  }
  // A held key must not answer questions that nobody has read.
  if (event.repeat || (event.key === "Enter" && focused.matches("a, button, summary"))) return;
  if (pressKey(keyOf(event))) event.preventDefault();
});

// Whether the key was used. A page can hold it back or refuse it, by cancelling the "shortcut" event.
function pressKey(key) {
  const scope = document.querySelector("dialog[open]") ?? document;
  const bound = [...scope.querySelectorAll(`[data-key="${CSS.escape(key)}"]`)];
  const element = bound.find((each) => each.getClientRects().length);
  if (!document.dispatchEvent(new CustomEvent("shortcut", { cancelable: true, detail: { key, element } }))) return true;
  if (element?.matches(TAKES_TEXT)) element.focus();
  else element?.click();
  return Boolean(element);
}
