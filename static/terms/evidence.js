// The panel beside the table: the current row's translations at once, and its sentences, fetched a few rows ahead.

import { ask } from "./server.js";
import { counted, percent } from "./status.js";
import { copyOf, element } from "./table.js";

const FETCHED_AHEAD = 3;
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

  constructor(panel, screen) {
    Object.assign(this, { panel, screen });
    this.lines = panel.querySelector("#lines");
  }

  show() {
    const { table } = this.screen;
    const row = table.current;
    this.panel.classList.toggle("is-empty", !row);
    if (row) this.#describe(row, table.column);
    else this.panel.querySelector("#translations").replaceChildren();
    const address = row && this.#addressFor(row, table.column.code);
    if (address === this.#shown) return;
    this.#shown = address;
    this.lines.innerHTML = this.#fetched.get(address)?.html ?? "";
    this.lines.scrollTop = 0;
    clearTimeout(this.#timer);
    if (!row) return;
    // A held arrow key passes many rows whose sentences nobody will read.
    this.#timer = setTimeout(async () => {
      for (const [each, code] of [[row, table.column.code], ...this.screen.coming(FETCHED_AHEAD)]) {
        if (address === this.#shown) await this.#fetch(this.#addressFor(each, code));
      }
    }, SETTLING_MS);
  }

  #describe(row, { code, direction }) {
    const { screen } = this;
    const part = (name) => this.panel.querySelector(name);
    const [source, target] = ["source", code].map((side) => screen.textOf(row, side));
    const language = { lang: code, dir: direction };
    part("h2 .source").textContent = source;
    Object.assign(part("h2 .target"), language, { textContent: target });
    const { state, by, at } = screen.unitAt(row, code).standing;
    const time = at && new Date(at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
    const asWritten = [source, target].filter((_, place) => screen.isAsWritten(row, place ? code : "source")).join(", ");
    const notes = Object.entries({ "Left as written, so check the form:": asWritten, ...screen.factsOf(row, code) }).filter(([, text]) => text).map(([label, text]) => {
      const note = element("span", "", `${label} `);
      note.append(element("bdi", "", text));
      return note;
    });
    const { uses, translations } = row.cells[code];
    const rest = uses - translations.reduce((sum, { count }) => sum + count, 0);
    if (translations.length) notes.unshift(element("span", "", `${counted(uses, "use")} in the memory${rest > 0 ? `, ${rest.toLocaleString("en")} with none of these` : ""}`));
    if (by) notes.unshift(element("span", "", `${screen.stateNames[state]} by ${by}, ${time}`));
    const concept = row.concept ?? row.standing.concept;
    if (concept && screen.addresses.concepts) {
      notes.push(Object.assign(element("a", "", "Open the entry"), { href: `${screen.addresses.concepts}${concept}/` }));
    }
    part("#notes").replaceChildren(...notes);
    part("#translations").replaceChildren(
      ...row.cells[code].translations.map(({ text, share, count }, place) => {
        const button = copyOf("translation-choice");
        button.dataset.key = button.querySelector("kbd").textContent = place + 1;
        button.value = place;
        button.ariaPressed = String(text === target);
        button.title = counted(count, "use");
        Object.assign(button.querySelector("bdi"), language, { textContent: text });
        button.querySelector(".share").textContent = percent(share);
        return button;
      }),
    );
  }

  // Typing or selecting a translation leaves the sentences as they are; choosing one by its number changes them.
  #addressFor(row, code) {
    const target = (row.cells[code].illustrated ??= this.screen.textOf(row, code));
    return `${this.screen.addresses.lines}?${new URLSearchParams({ term: row.cells[code].looked_up ?? row.term, in: code, target })}`;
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
