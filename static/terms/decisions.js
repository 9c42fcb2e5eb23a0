// Deciding and undoing. What is decided on is a unit: a row on Terms, a cell on Translations.
// A unit changes at once; the server's reply, when it comes, has the last word.

import { newKey } from "./outbox.js";

export const STATE_AFTER = { keep: "kept", reject: "rejected", skip: "skipped" };

export class Decisions {
  // What Z takes back, the latest last.
  made = [];

  constructor(screen) {
    this.screen = screen;
  }

  // The person's decisions from earlier visits. Of each, one row at most is known.
  recall(history) {
    this.made = history.map(({ row, ...decision }) => ({
      ...decision,
      earlier: row ? [{ unit: this.screen.adopt(row), standing: { state: "open" } }] : [],
    }));
  }

  decide(chosen, answer, options = {}) {
    const { screen } = this;
    const units = chosen.filter((unit) => screen.wouldChange(unit, answer, options));
    if (!units.length) return;
    const earlier = units.map((unit) => ({ unit, standing: unit.standing, draft: unit.draft }));
    const terms = units.map((unit) => {
      const { decision } = unit.standing;
      const choice = screen.choiceFor(unit, answer, options);
      const sent = { ...unit.name, ...choice, seen: decision, selected: unit.draft?.selected };
      const translations = { ...unit.standing.translations, ...choice.translations };
      unit.draft = null;
      this.#set(unit, { ...choice, translations, state: STATE_AFTER[answer], decision });
      return sent;
    });
    this.send({ answer, terms }, { size: units.length, label: screen.labelOf(units[0]), earlier });
  }

  send(decision, remembered) {
    const key = newKey();
    this.made.push({ key, answer: decision.answer, earlier: [], ...remembered });
    this.screen.outbox.add({ key, terms: [], ...decision });
  }

  // Returns the first of the units, whose row is put back into the table if a filter or a reload took it out.
  undo() {
    const { table, outbox } = this.screen;
    const { key, earlier } = this.made.pop();
    const units = earlier.map(({ unit: remembered, standing, draft }, place) => {
      if (!place && !table.find(remembered.row.term)) {
        table.insert(this.screen.adopt(remembered.row), table.current ? table.place : table.rows.length);
      }
      const unit = this.screen.find(remembered.name) ?? remembered;
      unit.draft = unit.standing.state === "kept" && standing.state === "kept" ? null : draft;
      this.#set(unit, standing);
      return unit;
    });
    outbox.add({ key: newKey(), answer: "undo", undoes: key, terms: units.map(({ name }) => name) });
    return units[0];
  }

  settle(decision, { error, notices = [`Not stored. ${error}`], standings, is_stored }) {
    const { screen } = this;
    const refused = is_stored ? null : this.made.find(({ key }) => key === decision.key);
    this.made = this.made.filter((each) => each !== refused);
    const underWay = new Set(screen.outbox.pending.flatMap(({ terms }) => terms.map((name) => screen.find(name))));
    decision.terms.forEach((name, place) => {
      const unit = screen.find(name);
      if (!unit || underWay.has(unit)) return;
      const standing = standings?.[place] ?? refused?.earlier[place]?.standing ?? { state: "open" };
      // With nothing standing on it, a term on the stop list is still there.
      if (unit.standing.state !== "stopped" || standing.state !== "open") this.#set(unit, standing, Boolean(error));
    });
    const isRemark = is_stored && decision.answer !== "undo" && decision.terms.length === 1;
    if (notices.length) screen.status.refuse(notices, { stays: !isRemark });
  }

  #set(unit, standing, isRefused = false) {
    this.screen.status.recount(unit.standing.state, standing.state);
    Object.assign(unit, { standing, isRefused });
    if (unit.row.element) this.screen.redraw(unit.row);
  }
}
