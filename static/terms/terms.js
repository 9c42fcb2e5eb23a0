// Terms and New text, where a row is decided on. With one language shown, keeping a term keeps its translation.
// With several, a column is evidence, and only a translation that the person chose or typed is kept with the term.

import { STATE_AFTER } from "./decisions.js";
import { Screen } from "./screen.js";
import { part, percent } from "./status.js";

const MARKS = {
  same: ["same", "same in both languages"],
  abbreviation: ["abbr.", "abbreviation"],
  several: ["varies", "translated in several ways"],
  defined: ["defined", "a sentence defines it"],
};
const BETWEEN_LOOKS_MS = 3000;
const GROUPS = { glossary: "term base", memory: "memory", new: "new" };

class Terms extends Screen {
  editsSource = true;
  #building = [];
  stateNames = { kept: "kept", rejected: "rejected", skipped: "skipped", taken: "by others", known: "in term base", stopped: "stop list" };

  // A row that an undo brings back may be from before a language was picked.
  adopt(row) {
    for (const code of this.start.targets) row.cells[code] ??= { target: "", translations: [] };
    return Object.assign(row, { row, name: { term: row.term } });
  }

  unitAt(row) {
    return row;
  }

  find({ term }) {
    return this.table.find(term);
  }

  belongs({ standing }) {
    const { list } = this.filters;
    return list === "all" || standing.state === list || (list in GROUPS && standing.state === "open");
  }

  after(row) {
    const { table } = this;
    let place = table.rows.indexOf(row) + 1;
    while (this.filters.list === "open" && table.at(place) && !this.belongs(table.at(place))) place += 1;
    return table.at(place);
  }

  get #isBilingual() {
    return this.table.languages.length === 1;
  }

  #keptText({ standing }, side) {
    if (!["kept", "known"].includes(standing.state)) return undefined;
    return side === "source" ? standing.source : standing.translations?.[side];
  }

  textOf(row, side) {
    return row.draft?.texts[side] ?? this.#keptText(row, side) ?? (side === "source" ? row.source : row.cells[side].target);
  }

  // What Y would leave there with no correction.
  impliedText(row, side) {
    const isImplied = side === "source" || (this.#isBilingual && row.standing.state !== "kept");
    return isImplied ? this.textOf({ ...row, draft: null }, side) : this.#keptText(row, side);
  }

  labelOf(row) {
    return this.textOf(row, "source");
  }

  factsOf(row) {
    const forms = row.forms.some((form) => form !== this.labelOf(row)) ? row.forms.join(", ") : "";
    return { "Short for": row.full_form, Abbreviated: row.abbreviation, "In the text:": forms };
  }

  // Narrow columns need their room for the translation.
  #groupNote(row, code, group) {
    if (group === "new") return this.#keptText(row, "source") ? "to research" : "new";
    if (this.#isBilingual) return GROUPS[group];
    return group === "glossary" ? "✓" : percent(row.cells[code].translations[0].share);
  }

  draw(row) {
    const inRow = (name) => row.element.querySelector(name);
    const { state, untranslated } = row.standing;
    const source = this.labelOf(row);
    inRow(".source bdi").textContent = inRow(".source").title = source;
    inRow(".source").classList.toggle("changed", source !== row.source);
    for (const { code } of this.table.languages) {
      const [cell, text] = [this.table.cellOf(row, code), this.textOf(row, code)];
      const isSettled = Boolean(row.draft?.texts[code] ?? this.#keptText(row, code));
      const group = this.#keptText(row, code) ? "glossary" : row.cells[code].target ? "memory" : "new";
      cell.querySelector("bdi").textContent = cell.title = text;
      cell.querySelector(".note").textContent = this.start.shows_groups ? this.#groupNote(row, code, group) : "";
      cell.dataset.group = this.start.shows_groups ? group : "";
      cell.classList.toggle("changed", Boolean(row.draft?.texts[code]) || (state === "kept" && text !== row.cells[code].target));
      cell.classList.toggle("proposed", !isSettled && (!this.#isBilingual || ["kept", "known"].includes(state)));
    }
    inRow(".frequency").textContent = row.frequency?.toLocaleString("en") ?? "";
    // It may vary only in a language that is not shown.
    const varies = this.table.languages.some(({ code }) => row.cells[code].translations.length > 1);
    const marks = untranslated && !row.draft ? ["do not translate"] : row.marks.filter((mark) => mark !== "several" || varies);
    inRow(".marks").textContent = marks.map((mark) => MARKS[mark]?.[0] ?? mark).join(", ");
    inRow(".marks").title = marks.map((mark) => MARKS[mark]?.[1] ?? mark).join(", ");
    inRow(".state").textContent = row.isRefused ? "not stored" : row.draft ? "edited" : (this.stateNames[state] ?? "");
    inRow("[type=checkbox]").ariaLabel = `Tick ${source}`;
    row.element.dataset.state = row.isRefused ? "refused" : row.draft ? "edited" : state;
  }

  // A language that has been built meanwhile fills its column, and no row moves.
  async showPage(page) {
    super.showPage(page);
    const building = page.languages.filter(({ note }) => note).map(({ code }) => code);
    const ready = this.#building.filter((code) => !building.includes(code));
    this.#building = building;
    if (building.length) this.feed.refresh(BETWEEN_LOOKS_MS);
    if (!ready.length) return;
    for (const { term, cells } of await this.feed.shownAgain()) {
      const row = this.table.find(term);
      for (const code of row ? ready.filter((each) => each in cells) : []) row.cells[code] = cells[code];
      if (row) this.redraw(row);
    }
    this.table.showNotes(page.languages);
    this.evidence.show();
  }

  showCursor() {
    super.showCursor();
    if (!part("definition")) return;
    const definition = this.table.current?.definition ?? "";
    part("definition").hidden = !definition;
    part("definition").querySelector("bdi").textContent = definition;
  }

  wouldChange(row, answer, { untranslated, defined }) {
    const { standing } = row;
    if (answer === "skip") return !["kept", "rejected", "skipped"].includes(standing.state);
    if (standing.state !== STATE_AFTER[answer] || row.isRefused) return true;
    const gainsTranslation = this.#isBilingual && this.textOf(row, this.table.column.code) && !this.#keptText(row, this.table.column.code);
    return answer === "keep" && Boolean(row.draft || defined || gainsTranslation || (untranslated && !standing.untranslated));
  }

  objection(rows, answer, { untranslated }) {
    const needsTranslation = answer === "keep" && !untranslated && this.start.needs_translation;
    const lacking = needsTranslation && rows.find((row) => !this.textOf(row, this.table.column.code));
    return lacking && `“${lacking.source}” has no translation yet. Type one with E, or select it in a sentence.`;
  }

  choiceFor(row, answer, { untranslated: isAsked = false, defined = false }) {
    const { targets } = this.start;
    const implied = this.#isBilingual ? this.table.column.code : null;
    const source = this.labelOf(row);
    const isRetyped = targets.some((code) => row.draft?.texts[code]);
    const untranslated = isAsked || (row.standing.state === "kept" && Boolean(row.standing.untranslated) && !isRetyped);
    const kept = targets.filter((code) => untranslated || code === implied || row.draft?.texts[code]);
    const translations = kept.map((code) => [code, untranslated ? source : this.textOf(row, code)]).filter(([, text]) => text);
    // The memory's sentence comes with its translation, so the text's is better only if it defines the term.
    const example = answer === "keep" && (row.definition || !row.cells[this.table.column.code].target || !translations.length) ? row.example : undefined;
    return { source, translations: Object.fromEntries(translations), untranslated, example, definition: defined ? row.definition : undefined };
  }
}

const screen = new Terms();
screen.actions.defined = () => screen.decide("keep", { defined: true });
screen.open({ noun: "term", keep: "Kept", reject: "Rejected", skip: "Skipped", mixed: "Decided" });
