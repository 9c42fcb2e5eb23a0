// Rows from the server: a new table when the filters change, and a newly ranked reserve after decisions.

import { ask } from "./server.js";

const FIRST_ROWS = 25;
const RESERVE = 60;
const RESERVE_IS_LOW = 35;
const ROWS_RECALLED = 1000;
const BETWEEN_REFRESHES_MS = 500;
const BETWEEN_TRIES_MS = 2000;

export class Feed {
  isLoading = false;
  hasMore = true;
  #latest = 0;
  #timer = null;
  #delay = 0;
  #isAsking = false;
  // The shortest delay that was asked for since the last refresh began.
  #wanted = Infinity;

  constructor(address, form, table, outbox, { onRows, onPage, onFailure }) {
    Object.assign(this, { address, form, table, outbox, onRows, onPage, onFailure });
    addEventListener("pagehide", () => this.isLoading || sessionStorage.setItem(location.pathname, JSON.stringify(this.place)));
  }

  // The rows that were seen, in their order: a new ranking would put the cursor's row somewhere else.
  get place() {
    const { rows, current, pane, place, column } = this.table;
    const terms = rows.map((row) => row.term);
    const start = Math.max(0, place + FIRST_ROWS - ROWS_RECALLED);
    const height = current ? current.element.offsetTop - pane.scrollTop : 0;
    return { search: location.search, first: terms.slice(start, start + ROWS_RECALLED), onward: terms.slice(place), height, code: column.code };
  }

  // Where the person was before a reload, or before they left and came back with Back.
  get formerPlace() {
    const place = JSON.parse(sessionStorage.getItem(location.pathname));
    const hasReturned = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
    return hasReturned && place?.search === location.search ? place : null;
  }

  get filters() {
    const given = new FormData(this.form);
    given.set("languages", given.getAll("languages").join());
    return Object.fromEntries([...given].filter(([, value]) => value));
  }

  // Resolves to nothing if a later request has overtaken this one.
  async #fetch(shown, limit, first = []) {
    const request = ++this.#latest;
    const page = await ask(this.address, { ...this.filters, shown: shown.map((row) => row.term), limit, first });
    return request === this.#latest ? page : null;
  }

  begin(page) {
    this.isLoading = false;
    this.hasMore = page.has_more;
    this.table.restart(this.onRows(page.rows), page.languages);
    this.onPage(page);
  }

  // The rows on screen are about to go, so they take no decision from here on.
  expire() {
    this.isLoading = true;
    this.#latest += 1;
    this.table.pane.ariaBusy = "true";
  }

  async reload(place = null) {
    this.expire();
    await this.outbox.drained();
    try {
      const page = await this.#fetch([], FIRST_ROWS, place?.first);
      if (!page) return;
      this.table.pane.ariaBusy = "false";
      this.begin(page);
      if (place) this.table.resume(place);
    } catch (failure) {
      this.onFailure(failure);
      const failed = this.#latest;
      if (failure.status !== 422) setTimeout(() => failed === this.#latest && this.reload(place), BETWEEN_TRIES_MS);
    }
  }

  async extend(limit) {
    const page = await this.#fetch(this.table.rows, limit);
    if (!page) return;
    this.hasMore = page.has_more;
    this.table.offer(this.onRows(page.rows));
    this.onPage(page);
  }

  // The table's rows as the server has them now, or none if it cannot say.
  async shownAgain() {
    const first = this.table.rows.slice(-ROWS_RECALLED).map((row) => row.term);
    return (await ask(this.address, { ...this.filters, state: "all", first, limit: 1 }).catch(() => ({ rows: [] }))).rows;
  }

  topUp() {
    if (this.hasMore && !this.#isAsking && this.table.reserve.length < RESERVE_IS_LOW) this.refresh(0);
  }

  refresh(delay = BETWEEN_REFRESHES_MS) {
    this.#wanted = Math.min(this.#wanted, delay);
    if (this.#isAsking || (this.#timer && delay >= this.#delay)) return;
    this.#delay = delay;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#refreshNow(), delay);
  }

  async #refreshNow() {
    this.#timer = null;
    this.#wanted = Infinity;
    if (this.isLoading) return;
    this.#isAsking = true;
    const failure = await this.extend(RESERVE).catch((error) => error);
    this.#isAsking = false;
    if (failure?.status === 422) this.onFailure(failure);
    else if (failure) this.refresh(BETWEEN_TRIES_MS);
    else if (this.#wanted < Infinity) this.refresh(this.#wanted || BETWEEN_REFRESHES_MS);
    if (!failure) this.topUp();
  }
}
