// Translations, where a cell is decided on: one concept in one language.

import { Screen } from "./screen.js";
import { counted, part, percent } from "./status.js";

const BETWEEN_LOOKS_MS = 1500;
const CELLS_SEARCHED_AHEAD = 10;

class Translations extends Screen {
  editsSource = false;
  stateNames = { kept: "accepted", rejected: "turned down", missing: "not found", taken: "settled by others" };
  // While the server builds, searches the memory or accepts many cells, the counts are not final.
  #work = "";

  adopt(row) {
    for (const code of this.start.targets) row.cells[code] ??= { target: "", translations: [], standing: { state: "missing" } };
    for (const [code, cell] of Object.entries(row.cells)) Object.assign(cell, { row, code, name: { term: row.term, language: code } });
    return row;
  }

  unitAt(row, code) {
    return row.cells[code];
  }

  find({ term, language }) {
    return this.table.find(term)?.cells[language];
  }

  belongs({ standing: { state }, sure, drifted }) {
    const lists = { all: true, sure: state === "open" && sure, doubtful: state === "open" && !sure, drifted, settled: ["kept", "rejected", "taken"].includes(state) };
    return this.filters.list in lists ? lists[this.filters.list] : state === this.filters.list;
  }

  // The cells of this list that follow a row's language, along each row and then down.
  *#following(rowAt, place, code) {
    const codes = this.table.languages.map((each) => each.code);
    for (let from = codes.indexOf(code) + 1; rowAt(place); place += 1, from = 0) {
      yield* codes.slice(from).map((each) => rowAt(place).cells[each]).filter((cell) => this.belongs(cell));
    }
  }

  after({ row, code }) {
    const { table } = this;
    return this.#following((place) => table.at(place), table.rows.indexOf(row), code).next().value;
  }

  coming(count) {
    const { rows, reserve, place, column } = this.table;
    const near = [...rows.slice(place), ...reserve].slice(0, CELLS_SEARCHED_AHEAD);
    return [...this.#following((at) => near[at], 0, column.code)].slice(0, count).map(({ row, code }) => [row, code]);
  }

  // The table puts the cursor on a row; the first cell there that needs a decision is the place to be.
  arrive() {
    const { current: row, place } = this.table;
    if (row && !this.belongs(this.current)) this.moveTo(this.#following((at) => this.table.at(at), place).next().value ?? this.current);
  }

  textOf(row, side) {
    return side === "source" ? row.source : (row.cells[side].draft?.texts[side] ?? this.impliedText(row, side));
  }

  impliedText(row, code) {
    const { standing, target } = row.cells[code];
    return (standing.state === "kept" && standing.translations?.[code]) || target;
  }

  labelOf({ row, code }) {
    return this.textOf(row, code);
  }

  factsOf(row, code) {
    const { standing, sure, drifted, target, others = [], avoid = [] } = row.cells[code];
    return {
      [`${this.table.column.name}:`]: standing.state === "open" && (sure ? "sure" : "doubtful"),
      "The memory now has": drifted && target,
      "Also in the term base:": others.join(", "),
      "Avoid:": avoid.join(", "),
      "Definition:": row.definition,
    };
  }

  draw(row) {
    const source = this.table.cellOf(row, "source");
    source.querySelector("bdi").textContent = source.title = row.source;
    row.element.querySelector("[type=checkbox]").ariaLabel = `Tick ${row.source}`;
    for (const { code } of this.table.languages) {
      const { standing, sure, drifted, proposed, draft, isRefused, translations } = row.cells[code];
      const [element, text] = [this.table.cellOf(row, code), this.textOf(row, code)];
      const share = translations.find((each) => each.text === text)?.share;
      const state = isRefused ? "refused" : draft ? "edited" : drifted ? "drifted" : standing.state !== "open" ? standing.state : sure ? "sure" : "doubtful";
      const notes = { refused: "not stored", edited: "edited", drifted: "drifted", kept: proposed ? "proposed" : "✓", taken: "settled", searching: "…", sure: "sure", doubtful: share && percent(share) };
      element.querySelector("bdi").textContent = text;
      element.querySelector(".note").textContent = notes[state] ?? "";
      element.title = translations.map((each) => `${each.text} ${percent(each.share)}`).join("\n");
      element.dataset.state = state;
    }
  }

  showPage(page) {
    super.showPage(page);
    const hasEnded = this.#work && !page.work;
    const wasAccepting = this.#work === "accepting";
    // New rows would take the field from under someone who is typing.
    this.#work = page.work || (hasEnded && this.editor.isOpen ? this.#work : "");
    if (this.#work) this.feed.refresh(BETWEEN_LOOKS_MS);
    else if (hasEnded && (wasAccepting || !this.table.rows.length)) this.feed.reload();
    else if (hasEnded) this.feed.reload(this.feed.place);
    part("accept-sure").querySelector(".count").textContent = page.counts.sure ? page.counts.sure.toLocaleString("en") : "all";
    part("accept-sure").classList.toggle("primary", page.counts.sure > 0);
    part("export")?.classList.toggle("primary", !page.counts.open && !this.#work);
  }

  wouldChange(cell, answer, { untranslated }) {
    const { standing, draft, drifted, isRefused, row, code } = cell;
    if (answer === "skip") return false;
    if (answer === "reject") return ["open", "kept"].includes(standing.state);
    if (untranslated) return standing.state !== "kept" || this.textOf(row, code) !== row.source;
    return Boolean(this.textOf(row, code)) && (standing.state !== "kept" || Boolean(draft) || drifted || isRefused);
  }

  objection([cell, ...others], answer, { untranslated }) {
    const isEmpty = answer === "keep" && !untranslated && !others.length && !this.labelOf(cell);
    return isEmpty && `The memory has no translation of “${cell.row.source}”. Type one with E, or go on with U.`;
  }

  choiceFor(cell, answer, { untranslated }) {
    const empties = cell.standing.state === "kept" && !cell.drifted;
    const text = answer !== "keep" ? (empties ? "" : cell.target) : untranslated ? cell.row.source : this.labelOf(cell);
    cell.drifted = false;
    return { translations: { [cell.code]: text } };
  }

  #isBusy() {
    const isBusy = ["accepting", "searching"].includes(this.#work);
    if (isBusy) this.status.refuse([`That did nothing: Termloom is still ${this.#work === "accepting" ? "accepting cells" : "searching the memory"}.`]);
    return isBusy;
  }

  // The server picks the cells, since most are not in the table, and refuses if it finds more than were announced.
  acceptSure() {
    // The second half of a double click needs no answer.
    if (this.feed.isLoading) return this.outbox.pending.at(-1)?.sure || this.rowInView();
    if (this.#isBusy()) return;
    const size = this.status.counts.sure;
    if (!size) return this.status.refuse(["No sure cell is waiting in the languages shown."]);
    this.decisions.send({ answer: "keep", sure: { ...this.feed.filters, most: size } }, { size, label: "1 translation" });
    this.showDecisions();
    this.feed.reload();
  }

  undo() {
    if (this.#work !== "accepting" || !this.#isBusy()) super.undo();
  }
}

const screen = new Translations();
screen.actions["accept-sure"] = () => screen.acceptSure();
screen.open({ noun: "translation", keep: "Accepted", reject: "Turned down", mixed: "Decided" });
