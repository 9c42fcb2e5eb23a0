// Deciding and undoing. A row changes at once; the server's reply, when it comes, has the last word.

import { newKey } from "./outbox.js";
import { pairOf } from "./table.js";

const STATE_AFTER = { keep: "kept", reject: "rejected", skip: "skipped" };

function wouldChange(row, answer, untranslated) {
  const { standing } = row;
  if (answer === "skip") return !["kept", "rejected", "skipped"].includes(standing.state);
  if (standing.state !== STATE_AFTER[answer] || row.isRefused) return true;
  return answer === "keep" && Boolean(row.draft || (untranslated && !standing.untranslated));
}

export class Decisions {
  // What Z takes back, the latest last.
  made = [];

  constructor(table, outbox, { onRecount, onRefusal }) {
    Object.assign(this, { table, outbox, onRecount, onRefusal });
  }

  // The person's decisions from earlier visits.
  recall(history) {
    this.made = history.map(({ row, ...decision }) => ({ ...decision, earlier: [{ row, standing: { state: "open" } }] }));
  }

  decide(chosen, answer, { untranslated = false } = {}) {
    const rows = chosen.filter((row) => wouldChange(row, answer, untranslated));
    const earlier = rows.map((row) => ({ row, standing: row.standing, draft: row.draft }));
    const terms = rows.map((row) => {
      const { source, target } = pairOf(row);
      const choice = { source, target: untranslated ? source : target, untranslated };
      const sent = { ...choice, term: row.term, seen: row.standing.decision, selected: row.draft?.selected };
      row.draft = null;
      this.#set(row, { ...choice, state: STATE_AFTER[answer], decision: row.standing.decision });
      return sent;
    });
    if (!rows.length) return;
    const key = newKey();
    this.made.push({ key, answer, size: rows.length, earlier });
    this.outbox.add({ key, answer, terms });
  }

  // Returns the first of the rows, which is put back into the table if a filter or a reload took it out.
  undo() {
    const { key, earlier } = this.made.pop();
    const rows = earlier.map(({ row: remembered, standing, draft }, place) => {
      const row = this.table.find(remembered.term) ?? remembered;
      if (!place && !this.table.rows.includes(row)) {
        this.table.insert(row, this.table.current ? this.table.place : this.table.rows.length);
      }
      row.draft = row.standing.state === "kept" && standing.state === "kept" ? null : draft;
      this.#set(row, standing);
      return row;
    });
    this.outbox.add({ key: newKey(), answer: "undo", undoes: key, terms: rows.map(({ term }) => ({ term })) });
    return rows[0];
  }

  settle(decision, { error, notices = [`Not stored. ${error}`], standings, is_stored }) {
    if (!is_stored) this.made = this.made.filter(({ key }) => key !== decision.key);
    decision.terms.forEach(({ term }, place) => {
      const row = this.table.find(term);
      if (!row || this.outbox.holds(term)) return;
      // With nothing standing on it, a row is what the stop list or the term base made it.
      const undecided = ["known", "stopped"].includes(row.standing.state) && standings?.[place].state === "open";
      if (!undecided) this.#set(row, standings?.[place] ?? { state: "open" }, Boolean(error));
    });
    if (notices.length) this.onRefusal(notices);
  }

  #set(row, standing, isRefused = false) {
    this.onRecount(row.standing.state, standing.state);
    Object.assign(row, { standing, isRefused });
    if (row.element) this.table.draw(row);
  }
}
