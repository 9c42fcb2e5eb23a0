// The table, its cursor and its ticks. A row joins only as it comes into view and then never moves; until then it
// waits in the reserve, which the server may rank anew.

const ROWS_AHEAD = 1;
const ROWS_AHEAD_OF_THE_WHEEL = 12;
const CURSOR_RESTS_AT = 0.45;
const MARKS = { same: ["same", "same in both languages"], abbreviation: ["abbr.", "abbreviation"], several: ["varies", "translated in several ways"] };

export const SIDES = ["source", "target"];
export const STATE_NAMES = { kept: "kept", rejected: "rejected", skipped: "skipped", known: "in term base", stopped: "stop list" };

// The pair as it reads now: being corrected, as kept, or as proposed.
export function pairOf(row) {
  const { source, target } = row.draft ?? (row.standing.state === "kept" ? row.standing : row);
  return { source, target };
}

export function element(name, className, text = "") {
  return Object.assign(document.createElement(name), { className, textContent: text });
}

export class Table {
  rows = [];
  reserve = [];
  ticked = new Set();
  current = null;
  #made = 0;

  constructor(pane, { onCursor, onTicks, onGrowth }) {
    Object.assign(this, { pane, onCursor, onTicks, onGrowth });
    this.grid = pane.querySelector("table");
    this.body = this.grid.tBodies[0];
    this.template = document.getElementById("term-row").content.firstElementChild;
    for (const name of ["wheel", "touchmove"]) {
      pane.addEventListener(name, () => this.fill(ROWS_AHEAD_OF_THE_WHEEL), { passive: true });
    }
    pane.addEventListener("scroll", () => this.fill());
    addEventListener("resize", () => this.fill());
  }

  get place() {
    return this.rows.indexOf(this.current);
  }

  // The rows that can be read now: not under the heading, and not cut off below.
  get onScreen() {
    const top = this.pane.scrollTop + this.grid.tHead.offsetHeight;
    const bottom = this.pane.scrollTop + this.pane.clientHeight;
    const middle = ({ element }) => element.offsetTop + element.offsetHeight / 2;
    return this.rows.filter((row) => top < middle(row) && middle(row) < bottom);
  }

  find(term) {
    return this.rows.find((row) => row.term === term);
  }

  rowAt(target) {
    return this.rows[target.closest("tbody tr")?.sectionRowIndex];
  }

  restart(rows) {
    this.body.replaceChildren();
    this.rows = [];
    this.current = null;
    this.tick([...this.ticked], false);
    this.pane.scrollTop = 0;
    this.offer(rows);
    if (!this.current) this.moveTo(null);
  }

  // The cursor goes to the first of these terms that is still listed, at the height where it was.
  resume({ onward, height }) {
    const places = new Map([...this.rows, ...this.reserve].map((row, place) => [row.term, place]));
    const row = this.at(places.get(onward.find((term) => places.has(term))) ?? 0);
    if (!row) return;
    this.#scrollTo(row.element.offsetTop - height, row.element.offsetHeight);
    this.moveTo(row, { scroll: false });
  }

  offer(rows) {
    const shown = new Set(this.rows.map((row) => row.term));
    const first = this.rows.length;
    this.reserve = rows.filter((row) => !shown.has(row.term));
    this.fill();
    if (!this.current && this.reserve.length + this.rows.length > first) this.moveTo(this.at(first));
  }

  fill(ahead = ROWS_AHEAD) {
    const lacksRows = () => {
      const last = this.body.lastElementChild?.getBoundingClientRect();
      return !last || last.bottom < this.pane.getBoundingClientRect().bottom + ahead * last.height;
    };
    while (this.reserve.length && lacksRows()) this.at(this.rows.length);
  }

  // The row at a place, which is brought out of the reserve if need be.
  at(place) {
    while (this.rows.length <= place && this.reserve.length) {
      this.insert(this.reserve.shift(), this.rows.length);
      this.onGrowth();
    }
    return this.rows[place] ?? null;
  }

  insert(row, place) {
    row.element = this.template.cloneNode(true);
    row.element.id = `term-${++this.#made}`;
    this.body.insertBefore(row.element, this.rows[place]?.element ?? null);
    this.rows.splice(place, 0, row);
    this.draw(row);
  }

  draw(row) {
    const part = (name) => row.element.querySelector(name);
    const { state, untranslated } = row.standing;
    const pair = pairOf(row);
    for (const side of SIDES) {
      part(`.${side} bdi`).textContent = part(`.${side}`).title = pair[side];
      part(`.${side}`).classList.toggle("changed", pair[side] !== row[side]);
    }
    part(".frequency").textContent = row.frequency?.toLocaleString("en") ?? "";
    const marks = untranslated && !row.draft ? ["do not translate"] : row.marks;
    part(".marks").textContent = marks.map((mark) => MARKS[mark]?.[0] ?? mark).join(", ");
    part(".marks").title = marks.map((mark) => MARKS[mark]?.[1] ?? mark).join(", ");
    part(".state").textContent = row.isRefused ? "not stored" : row.draft ? "edited" : (STATE_NAMES[state] ?? "");
    part("[type=checkbox]").ariaLabel = `Tick ${pair.source}`;
    part("[type=checkbox]").checked = this.ticked.has(row);
    row.element.dataset.state = row.isRefused ? "refused" : row.draft ? "edited" : state;
  }

  // A row that was clicked stays under the pointer. From the keyboard, the rows pass under a cursor at rest.
  moveTo(row, { scroll = true } = {}) {
    this.current?.element.removeAttribute("aria-selected");
    this.current = row;
    if (row) {
      row.element.ariaSelected = "true";
      this.grid.setAttribute("aria-activedescendant", row.element.id);
      if (scroll) this.#reveal(row.element);
    } else {
      this.grid.removeAttribute("aria-activedescendant");
    }
    this.onCursor();
  }

  #reveal({ offsetTop, offsetHeight }) {
    const highest = offsetTop - this.grid.tHead.offsetHeight - offsetHeight;
    const lowest = offsetTop - this.pane.clientHeight * CURSOR_RESTS_AT;
    this.#scrollTo(Math.min(Math.max(this.pane.scrollTop, lowest), highest), offsetHeight);
  }

  #scrollTo(top, rowHeight) {
    this.at(Math.ceil((top + this.pane.clientHeight) / rowHeight) - 1);
    this.pane.scrollTop = top;
  }

  step(by) {
    const wanted = Math.max(0, (this.current ? this.place : this.rows.length) + by);
    this.moveTo(this.at(wanted) ?? this.rows.at(-1) ?? null);
  }

  between(first, last) {
    const [from, to] = [first, last].map((row) => this.rows.indexOf(row)).sort((a, b) => a - b);
    return this.rows.slice(Math.max(from, 0), to + 1);
  }

  tick(rows, on) {
    for (const row of rows) {
      this.ticked[on ? "add" : "delete"](row);
      row.element.querySelector("[type=checkbox]").checked = on;
    }
    this.onTicks();
  }
}
