// What Terms, New text and Translations share: the table beside its evidence, and what each key and click does.
// Letters and digits reach the buttons through keys.js.
//
// A subclass says what its units are (see decisions.js): adopt, unitAt, find, belongs and after;
// how they read: textOf, labelOf, factsOf and draw; and what an answer sends: impliedText, wouldChange, objection and choiceFor.

import { Decisions } from "./decisions.js";
import { Editor } from "./editor.js";
import { Evidence, selectedWords } from "./evidence.js";
import { Feed } from "./feed.js";
import { Filters, soon } from "./filters.js";
import { Outbox } from "./outbox.js";
import { ask } from "./server.js";
import { Status, counted, part } from "./status.js";
import { Table } from "./table.js";

const SELECTING_IS_OVER_MS = 600;
const TYPING_IS_OVER_MS = 1200;
const PAGE_OF_ROWS = 15;
const LONGEST_TERM = 300;

export class Screen {
  start = JSON.parse(part("terms-start").textContent);
  addresses = this.start.addresses;
  #rangeStart = null;
  #ignoredUntil = 0;

  actions = {
    keep: () => this.decide("keep"),
    reject: () => this.decide("reject"),
    skip: () => this.decide("skip"),
    untranslated: () => this.decide("keep", { untranslated: true }),
    source: () => this.#edit("source"),
    target: () => this.#edit(this.table.column.code),
    translation: (button) => this.#choose(button.value),
    undo: () => this.undo(),
    "tick-all": () => (this.table.ticked.size ? this.actions.untick() : this.#tick(this.table.onScreen)),
    "tick-more": () => this.#tickMore(),
    untick: () => this.table.tick([...this.table.ticked], false),
    widen: () => this.filters.widen(),
    "all-languages": () => this.filters.pickLanguages(() => true),
    "one-language": () => this.filters.pickLanguages((code) => code === this.table.column.code),
    dismiss: () => this.status.forget({ all: true }),
  };

  open(words) {
    const { start, addresses } = this;
    const status = (this.status = new Status(words));
    const table = (this.table = new Table(part("pane"), {
      onDraw: (row) => this.redraw(row),
      onArrival: () => this.arrive?.(),
      onCursor: () => this.showCursor(),
      onTicks: () => this.#showTicks(),
      onGrowth: () => feed.topUp(),
    }));
    const outbox = (this.outbox = new Outbox(addresses.decide, start.outbox, {
      onChange: () => status.showSaving(outbox),
      onResult: (decision, result) => {
        this.decisions.settle(decision, result);
        this.showDecisions();
        feed.refresh();
      },
    }));
    const feed = (this.feed = new Feed(addresses.rows, part("filters"), table, outbox, {
      onRows: (rows) => rows.map((row) => this.adopt(row)),
      onFailure: ({ message }) => status.refuse([`The table could not be loaded. ${message}`]),
      onPage: (page) => this.showPage(page),
    }));
    this.evidence = new Evidence(part("evidence"), this);
    this.decisions = new Decisions(this);
    this.filters = new Filters(part("filters"), { feed, table, focusTable: () => this.focusTable(), remembered: start.remembered });
    this.editor = new Editor(table, {
      textOf: (row, side) => this.textOf(row, side),
      onText: (row, side, text, { goesOn }) => this.#correct(row, side, text, { waits: goesOn }),
      onEnter: () => this.decide("keep", {}, [this.current]),
      onTab: (row, side) => this.editor.open(row, side === "source" || !this.editsSource ? table.column.code : "source"),
    });
    this.#listen();
    feed.begin(start.page);
    this.decisions.recall(start.history);
    this.showDecisions();
    status.showSaving(outbox);
    this.focusTable();
    if (outbox.pending.length) {
      // Left over from before a reload, so the page was made without them.
      feed.expire();
      outbox.send().then(() => (part("refusals").hidden ? location.reload() : feed.reload(feed.formerPlace)));
    } else if (feed.formerPlace) {
      feed.reload(feed.formerPlace);
    }
  }

  get current() {
    return this.table.current && this.unitAt(this.table.current, this.table.column.code);
  }

  // Whether a side still shows a proposal whose dictionary form nothing proves.
  isAsWritten(row, side) {
    const text = this.textOf(row, side);
    const { standing } = this.unitAt(row, side === "source" ? this.table.column.code : side);
    if (["kept", "known"].includes(standing.state) && (side === "source" || standing.translations?.[side])) return false;
    return side === "source" ? Boolean(row.as_written) && text === row.source : row.cells[side].translations.some((each) => each.as_written && each.text === text);
  }

  redraw(row) {
    this.draw(row);
    for (const cell of row.element.querySelectorAll("[data-side]")) cell.classList.toggle("as-written", this.isAsWritten(row, cell.dataset.side));
  }

  moveTo(unit) {
    this.table.moveTo(unit?.row ?? null, { code: unit?.code });
  }

  // The rows and languages whose sentences are likely to be wanted next.
  coming(count) {
    const { rows, reserve, place, column } = this.table;
    return [...rows.slice(place + 1), ...reserve].slice(0, count).map((row) => [row, column.code]);
  }

  focusTable() {
    this.table.grid.focus({ preventScroll: true });
  }

  showPage(page) {
    if (!this.outbox.pending.length) this.status.showCounts(page.counts);
    this.status.showOutlook(page.outlook);
    this.filters.show();
    this.#showEnd();
  }

  showCursor() {
    const { current: row, column, languages } = this.table;
    this.evidence.show();
    this.#showEnd();
    if (!row) return;
    const texts = [this.textOf(row, "source"), languages.length > 1 && column.name, this.textOf(row, column.code)];
    this.status.announce([...texts, this.stateNames[this.current.standing.state]].filter(Boolean).join(", "));
  }

  showDecisions() {
    this.status.showCounts();
    this.status.showLast(this.decisions.made.at(-1));
    this.evidence.show();
  }

  #showEnd() {
    const isOver = !this.feed.hasMore && !this.table.reserve.length;
    part("end").hidden = !isOver || !this.table.rows.length;
    part("nothing").hidden = !isOver || this.table.rows.length > 0;
    const link = part("nothing").querySelector("[data-searches]");
    if (link) link.search = new URLSearchParams({ q: this.feed.filters.q ?? "" });
  }

  #showTicks() {
    const { ticked, rows } = this.table;
    const { size } = ticked;
    const most = this.start.most_at_once;
    part("ticks").hidden = !size;
    part("ticked").textContent = `${counted(size, "term")} ticked`;
    part("tick-all").checked = size > 0 && size === rows.length;
    part("tick-all").indeterminate = size > 0 && size < rows.length;
    for (const count of document.querySelectorAll(".how-many")) count.textContent = size ? ` ${size}` : "";
    if (!part("tick-more")) return;
    const listed = Math.min(this.status.counts[this.filters.list] ?? 0, most);
    part("tick-more").hidden = size >= listed;
    part("tick-more").textContent = `Tick ${listed < most ? "all" : "the first"} ${listed.toLocaleString("en")}`;
  }

  // A key acts on the row that the person sees, or is refused in words.
  rowInView() {
    const { feed, table, status } = this;
    if (feed.isLoading) status.refuse(["That key did nothing: the table was still loading."]);
    else if (!table.current) status.refuse([`That key did nothing: ${feed.hasMore ? "the next terms have not arrived yet" : "nothing is left in this list"}.`]);
    return feed.isLoading ? null : table.current;
  }

  get #ticked() {
    const { rows, ticked, column } = this.table;
    return rows.filter((row) => ticked.has(row)).map((row) => this.unitAt(row, column.code));
  }

  decide(answer, options = {}, units = this.#ticked) {
    const most = this.start.most_at_once;
    if ((this.feed.isLoading || !units.length) && !this.rowInView()) return;
    if (!units.length) units = [this.current];
    if (units.length > most) return this.status.refuse([`One decision covers ${counted(most, "term")} at most. Tick fewer.`]);
    const objection = this.objection(units, answer, options);
    if (objection) return this.status.refuse([objection]);
    this.decisions.decide(units, answer, options);
    this.table.tick(units.map(({ row }) => row), false);
    // After a bulk decision, the rows left unticked among them are still to be decided.
    this.moveTo(this.after(units.length > 1 && this.filters.list === "open" ? units[0] : units.at(-1)));
    this.showDecisions();
  }

  undo() {
    if (this.feed.isLoading) return this.rowInView();
    if (!this.decisions.made.length) return this.status.refuse(["Nothing is left to undo. Earlier decisions can be changed in their own lists, above the table."]);
    const { size, earlier } = this.decisions.made.at(-1);
    this.moveTo(this.decisions.undo());
    this.showDecisions();
    // Not all that it covered is known here.
    if (size > earlier.length) this.feed.reload();
  }

  // A correction waits for the key that keeps it. To a kept term, one that was typed or chosen is stored at once.
  #correct(row, side, text, { selected = false, waits = false } = {}) {
    const unit = this.unitAt(row, side === "source" ? this.table.column.code : side);
    const { texts = {}, selected: earlier = [] } = unit.draft ?? {};
    unit.draft = null;
    const changed = { ...texts, [side]: text };
    if (text === this.impliedText(row, side)) delete changed[side];
    const others = earlier.filter((each) => each !== side);
    if (Object.keys(changed).length) unit.draft = { texts: changed, selected: selected && side in changed ? [...others, side] : others };
    if (unit.draft && unit.standing.state === "kept" && !waits) this.decisions.decide([unit], "keep");
    this.redraw(row);
    this.showDecisions();
    return unit;
  }

  #choose(place) {
    const row = this.rowInView();
    if (!row) return;
    const { code } = this.table.column;
    const cell = row.cells[code];
    cell.illustrated = cell.translations[place].text;
    this.#correct(row, code, cell.illustrated);
    this.showCursor();
  }

  #takeSelection = async () => {
    const selection = selectedWords(this.evidence.lines);
    const isUsable = selection && selection.words.length <= LONGEST_TERM && (this.editsSource || selection.side !== "source");
    const row = isUsable && this.rowInView();
    if (!row) return;
    const { side, words } = selection;
    const unit = this.#correct(row, side, words, { selected: true, waits: true });
    const { draft } = unit;
    // Only a preview: if the row is kept sooner, the server makes the same dictionary form.
    const query = new URLSearchParams({ term: unit.looked_up ?? row.term, side, words });
    const made = draft && (await ask(`${this.addresses.form}?${query}`).catch(() => null));
    if (made && unit.draft === draft) this.#correct(row, side, made.text, { waits: true });
  };

  async #tickMore() {
    const { feed, table } = this;
    const wanted = this.start.most_at_once;
    if (feed.hasMore && table.rows.length < wanted) await feed.extend(wanted - table.rows.length).catch(feed.onFailure);
    table.at(wanted - 1);
    this.#tick(table.rows);
  }

  // What was decided since the list was loaded no longer belongs to it.
  #tick(rows) {
    const listed = rows.filter((row) => this.belongs(this.unitAt(row, this.table.column.code)));
    this.table.tick(listed.slice(0, this.start.most_at_once), true);
  }

  // What follows a refused E or S was meant as text, so it is dropped until the typing stops.
  #ignoreTyping() {
    this.#ignoredUntil = performance.now() + TYPING_IS_OVER_MS;
  }

  #isIgnored() {
    if (performance.now() >= this.#ignoredUntil) return false;
    this.#ignoreTyping();
    return true;
  }

  #edit(side) {
    const row = this.rowInView();
    if (!row) return this.#ignoreTyping();
    this.table.moveTo(row);
    this.editor.open(row, side);
  }

  #onKey(event) {
    const { table } = this;
    const { key, target, shiftKey } = event;
    if (target.closest("input:not([type=checkbox]), select, dialog, #lines, .popup[open]") || event.altKey) return;
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE_OF_ROWS, PageUp: -PAGE_OF_ROWS, Home: -Infinity }[key];
    const across = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" || event.repeat) return;
      this.undo();
    } else if (steps) {
      if (shiftKey && this.#rangeStart) table.tick(table.between(this.#rangeStart, table.current), false);
      this.#rangeStart = shiftKey ? (table.rows.includes(this.#rangeStart) ? this.#rangeStart : table.current) : null;
      table.step(steps);
      if (this.#rangeStart) table.tick(table.between(this.#rangeStart, table.current), true);
    } else if (across) {
      table.stepAcross(across);
    } else if (key === " " && !target.matches("input, button, summary")) {
      if (!event.repeat && !this.#isIgnored() && this.rowInView()) {
        table.tick([table.current], !table.ticked.has(table.current));
        table.step(1);
      }
    } else if (key === "Escape") {
      if (!part("refusals").hidden) this.actions.dismiss();
      else if (table.ticked.size) this.actions.untick();
      else if (this.current?.draft) {
        this.current.draft = null;
        this.redraw(table.current);
        this.showDecisions();
      }
    } else {
      return;
    }
    event.preventDefault();
  }

  #listen() {
    const { table, outbox } = this;
    const sideAt = (target) => target.closest("[data-side]")?.dataset.side;
    let isSelecting = false;

    document.addEventListener("keydown", (event) => this.#onKey(event));

    part("terms").addEventListener("click", ({ target }) => {
      const button = target.closest("[data-action]");
      if (!button) return;
      this.status.forget();
      this.focusTable();
      this.actions[button.dataset.action](button);
      this.#showTicks();
    });

    table.body.addEventListener("click", ({ target, shiftKey }) => {
      const row = table.rowAt(target);
      if (!row || target.matches("input:not([type=checkbox])")) return;
      if (shiftKey) table.tick(table.between(table.current ?? row, row), true);
      else if (target.closest(".tick")) table.tick([row], !table.ticked.has(row));
      this.#rangeStart = null;
      table.moveTo(row, { code: sideAt(target), scroll: false });
      this.focusTable();
    });

    table.body.addEventListener("dblclick", ({ target }) => {
      const side = sideAt(target);
      if (!side || target.matches("input") || (side === "source" && !this.editsSource)) return;
      if (this.rowInView()) this.editor.open(table.current, side);
    });

    document.addEventListener("shortcut", (event) => {
      const { key, element } = event.detail;
      if (this.#isIgnored() || document.activeElement.closest(".popup[open] > .card")) event.preventDefault();
      else if (!element && /^[1-9]$/.test(key) && this.rowInView()) this.status.refuse([`There is no translation ${key}.`]);
    });

    document.addEventListener("pointerdown", ({ target }) => (isSelecting = this.evidence.lines.contains(target)));
    document.addEventListener("pointerup", () => {
      if (!isSelecting) return;
      setTimeout(this.#takeSelection);
      this.focusTable();
    });
    // On a touch screen, the handles of a selection send no pointer events.
    document.addEventListener("selectionchange", () => matchMedia("(hover: none)").matches && soon(this.#takeSelection, SELECTING_IS_OVER_MS));

    // A link waits for the decisions that are under way, so that the next page has them.
    document.addEventListener("click", (event) => {
      const link = event.target.closest("a[href]");
      if (!link || !outbox.pending.length || outbox.trouble || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      outbox.drained().then(() => link.click());
    });
  }
}
