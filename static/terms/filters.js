// The toolbar above the table: search, lists, order, filters and languages.

import { part } from "./status.js";

const TYPING_PAUSE_MS = 200;
const A_YEAR_IN_SECONDS = 365 * 24 * 60 * 60;
const timers = new Map();

export function soon(action, delay) {
  clearTimeout(timers.get(action));
  timers.set(action, setTimeout(action, delay));
}

export class Filters {
  #usedPointer = false;

  constructor(form, { feed, table, focusTable, remembered }) {
    Object.assign(this, { form, feed, table, focusTable, remembered });
    document.addEventListener("pointerdown", ({ target }) => {
      this.#usedPointer = true;
      for (const menu of document.querySelectorAll(".popup[open]")) menu.open = menu.contains(target);
    });
    document.addEventListener("keydown", () => (this.#usedPointer = false), { capture: true });
    form.elements.q.addEventListener("focus", ({ target }) => this.#usedPointer || target.select());
    form.addEventListener("input", (event) => this.#onInput(event));
    form.parentElement.addEventListener("keydown", (event) => this.#onKey(event));
    form.parentElement.addEventListener("change", () => this.show());
    table.grid.tHead.addEventListener("click", (event) => this.#onHeading(event));
    for (const menu of document.querySelectorAll(".popup")) {
      // The fields take the focus at once, so that a figure typed next cannot choose a translation.
      menu.firstElementChild.addEventListener("click", (event) => {
        event.preventDefault();
        for (const each of document.querySelectorAll(".popup")) each.open = each === menu && !menu.open;
        if (menu.open) menu.querySelector("input:not([type=hidden]), select, a")?.focus();
        else focusTable();
      });
    }
  }

  get list() {
    return this.form.elements.state.value;
  }

  apply = () => {
    const { filters } = this.feed;
    history.replaceState(null, "", `?${new URLSearchParams(filters)}`);
    this.show();
    this.feed.reload();
  };

  show() {
    const query = new URLSearchParams(this.feed.filters);
    for (const link of document.querySelectorAll("[data-download]")) {
      const fields = [...link.closest("section, .card").querySelectorAll("[data-name]")].map(({ dataset, value }) => [dataset.name, value]);
      link.search = new URLSearchParams({ ...this.feed.filters, format: link.dataset.download, ...Object.fromEntries(fields) });
    }
    if (part("narrowing")) part("narrowed").textContent = this.#narrowing.filter(({ name }) => query.has(name)).length || "";
    for (const heading of this.table.grid.querySelectorAll("[data-sorts]")) {
      const order = query.get("sort");
      heading.closest("th").ariaSort = order?.replace("-", "") !== heading.dataset.sorts.replace("-", "") ? null : order.startsWith("-") ? "descending" : "ascending";
    }
  }

  get #narrowing() {
    return [...part("narrowing").querySelectorAll("[name]:not([data-remembered])")];
  }

  widen() {
    for (const field of this.#narrowing) field[field.type === "checkbox" ? "checked" : "value"] = "";
    part("narrowing").open = false;
    this.apply();
  }

  pickLanguages(isPicked) {
    for (const box of this.form.querySelectorAll("[name=languages]")) box.checked = isPicked(box.value);
    this.#remember("languages");
    this.apply();
  }

  // The server reads the cookie, so that the first page of the next visit is made with the same choice.
  #remember(name) {
    const { prefix, path } = this.remembered;
    document.cookie = `${prefix}-${name}=${this.feed.filters[name] ?? ""}; path=${path}; max-age=${A_YEAR_IN_SECONDS}; samesite=lax`;
  }

  #onInput({ target }) {
    if (target.name === "languages" && !this.feed.filters.languages) return (target.checked = true);
    if ("remembered" in target.dataset) this.#remember(target.name);
    const isTyped = target.matches("[type=search], [type=number]");
    this.feed.expire();
    soon(this.apply, isTyped ? TYPING_PAUSE_MS : 0);
    if (!isTyped && this.#usedPointer) this.focusTable();
  }

  #onKey(event) {
    const leaves = ["Enter", "Escape"].includes(event.key) || (event.key === "ArrowDown" && event.target.type === "search");
    if (!leaves || event.isComposing || (event.key === "Enter" && event.target.matches("summary, button, a, [type=file]"))) return;
    event.preventDefault();
    event.stopPropagation();
    for (const menu of document.querySelectorAll(".popup")) menu.open = false;
    if (this.feed.isLoading) soon(this.apply, 0);
    this.focusTable();
  }

  #onHeading({ target }) {
    const first = target.closest("[data-sorts]")?.dataset.sorts;
    if (!first) return;
    const { sort } = this.form.elements;
    const offered = [...sort.options].map(({ value }) => value);
    const orders = [first, first.startsWith("-") ? first.slice(1) : `-${first}`, ""].filter((order) => offered.includes(order));
    sort.value = orders[(orders.indexOf(sort.value) + 1) % orders.length];
    this.apply();
    this.focusTable();
  }
}
