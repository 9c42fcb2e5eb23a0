// The keys work on one card of findings: the one last used, or else the first.

const cards = () => [...document.querySelectorAll("article.finding")];
let currentId = cards()[0]?.id;
const currentCard = () => document.getElementById(currentId);

function choose(card) {
  currentId = card?.id;
  for (const each of cards()) each.classList.toggle("is-current", each === card);
}
choose(currentCard());

document.addEventListener("focusin", ({ target }) => target.closest("article.finding") && choose(target.closest("article")));

document.addEventListener("shortcut", ({ detail: { key } }) => {
  const card = currentCard();
  if (!card) return;
  const step = { j: 1, k: -1 }[key];
  if (step) cards()[cards().indexOf(card) + step]?.focus();
  else card.querySelector(`[data-letter="${CSS.escape(key)}"]`)?.click();
});

// A letter that opens a field must not be typed into it.
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const form = target.closest?.("form.answer");
  if (!form) {
    if (document.activeElement !== target && document.activeElement.closest("form.answer")) event.preventDefault();
  } else if (key === "Escape") {
    form.querySelector("[data-cancels]").click();
  } else if (key === "Enter" && !event.isComposing && "enterSends" in target.dataset) {
    event.preventDefault();
    form.requestSubmit();
  }
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-shows]");
  if (!button) return;
  const card = button.closest("article");
  for (const panel of card.querySelectorAll("[data-panel]")) panel.hidden = panel.dataset.panel !== button.dataset.shows;
  (card.querySelector("[data-panel]:not([hidden]) input:not([type=hidden])") ?? card).focus();
});

// The card that was answered is a new element. The person may have gone on to another meanwhile.
document.addEventListener("htmx:afterSettle", () => {
  const card = currentCard();
  if (!card) return;
  choose(card);
  if (document.activeElement === document.body) card.focus({ preventScroll: true });
  document.getElementById("announcer").textContent = card.querySelector(".said").textContent;
});

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copies]");
  if (!button) return;
  const text = document.getElementById(button.dataset.copies);
  try {
    await navigator.clipboard.writeText(text.textContent);
    button.nextElementSibling.textContent = "Copied.";
  } catch {
    // A page that is not served over HTTPS has no clipboard.
    getSelection().selectAllChildren(text);
    button.nextElementSibling.textContent = document.execCommand("copy") ? "Copied." : "Press Ctrl+C to copy it.";
  }
});
