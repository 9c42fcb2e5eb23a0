// The panel beside the table: the current row's translations at once, and its sentences, fetched a few rows ahead.

import { ask } from "./server.js";
import { SIDES, STATE_NAMES, element, pairOf } from "./table.js";

const ROWS_FETCHED_AHEAD = 3;
const SETTLING_MS = 40;
const REMEMBERED = 300;
const WRITTEN_WITHOUT_SPACES = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

function isInWord(character = "") {
  return /[\p{L}\p{M}\p{N}]/u.test(character) && !WRITTEN_WITHOUT_SPACES.test(character);
}

// The words selected in one sentence, whole even if the selection began or ended inside one.
export function selectedWords(lines) {
  const selection = getSelection();
  if (selection.isCollapsed || !lines.contains(selection.anchorNode)) return null;
  const range = selection.getRangeAt(0);
  const sentence = range.startContainer.parentElement.closest("[data-side]");
  if (!sentence?.contains(range.endContainer)) return null;
  const before = new Range();
  before.setStart(sentence, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const text = sentence.textContent;
  let start = before.toString().length;
  let end = start + range.toString().length;
  while (isInWord(text[start]) && isInWord(text[start - 1])) start -= 1;
  while (isInWord(text[end - 1]) && isInWord(text[end])) end += 1;
  const words = text.slice(start, end).replace(/^[\s.,;:…，。、]+|[\s.,;:…，。、]+$/gu, "");
  return words ? { side: sentence.dataset.side, words } : null;
}

export class Evidence {
  #fetched = new Map();
  #shown = null;
  #timer = null;

  constructor(panel, addresses) {
    Object.assign(this, { panel, addresses });
    this.lines = panel.querySelector("#lines");
    this.template = document.getElementById("translation-choice").content.firstElementChild;
  }

  show(table) {
    const row = table.current;
    this.panel.classList.toggle("is-empty", !row);
    if (row) this.#describe(row);
    else this.panel.querySelector("#translations").replaceChildren();
    const address = row && this.#addressFor(row);
    if (address === this.#shown) return;
    this.#shown = address;
    this.lines.innerHTML = this.#fetched.get(address)?.html ?? "";
    this.lines.scrollTop = 0;
    clearTimeout(this.#timer);
    if (!row) return;
    // A held arrow key passes many rows whose sentences nobody will read.
    this.#timer = setTimeout(async () => {
      const coming = [...table.rows.slice(table.place), ...table.reserve].slice(0, 1 + ROWS_FETCHED_AHEAD);
      for (const each of coming) if (address === this.#shown) await this.#fetch(this.#addressFor(each));
    }, SETTLING_MS);
  }

  #describe(row) {
    const part = (name) => this.panel.querySelector(name);
    const pair = pairOf(row);
    for (const side of SIDES) part(`h2 .${side}`).textContent = pair[side];
    const { state, by, at, concept } = row.standing;
    const time = at && new Date(at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
    const forms = row.forms.some((form) => form !== pair.source) ? row.forms.join(", ") : "";
    const facts = { "Short for": row.full_form, "Abbreviated": row.abbreviation, "In the text:": forms };
    const notes = Object.entries(facts).filter(([, text]) => text).map(([label, text]) => {
      const note = element("span", "", `${label} `);
      note.append(element("bdi", "", text));
      return note;
    });
    if (by) notes.unshift(element("span", "", `${STATE_NAMES[state]} by ${by}, ${time}`));
    if (concept && this.addresses.concepts) {
      notes.push(Object.assign(element("a", "", "Open the entry"), { href: `${this.addresses.concepts}${concept}/` }));
    }
    part("#notes").replaceChildren(...notes);
    part("#translations").replaceChildren(
      ...row.translations.map(({ text, share, count }, place) => {
        const button = this.template.cloneNode(true);
        button.dataset.key = button.querySelector("kbd").textContent = place + 1;
        button.value = place;
        button.ariaPressed = String(text === pair.target);
        button.title = `${count.toLocaleString("en")} of ${row.frequency.toLocaleString("en")}`;
        button.querySelector("bdi").textContent = text;
        button.querySelector(".share").textContent = share < 0.01 ? "<1%" : `${Math.round(share * 100)}%`;
        return button;
      }),
    );
  }

  // Typing or selecting a translation leaves the sentences as they are; choosing one by its number changes them.
  #addressFor(row) {
    row.illustrated ??= pairOf(row).target;
    return `${this.addresses.lines}?${new URLSearchParams({ term: row.term, target: row.illustrated })}`;
  }

  async #fetch(address) {
    if (this.#fetched.has(address)) return;
    const entry = {};
    this.#fetched.set(address, entry);
    if (this.#fetched.size > REMEMBERED) this.#fetched.delete(this.#fetched.keys().next().value);
    try {
      entry.html = (await ask(address)).html;
      if (address === this.#shown) this.lines.innerHTML = entry.html;
    } catch (failure) {
      this.#fetched.delete(address);
      if (address === this.#shown) this.lines.replaceChildren(element("p", "muted", `No sentences: ${failure.message}`));
    }
  }
}
