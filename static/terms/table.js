// The table, its cursor and its ticks. A row joins only as it comes into view and then never moves; until then it
// waits in the reserve, which the server may rank anew.

const ROWS_AHEAD = 1;
const ROWS_AHEAD_OF_THE_WHEEL = 12;
const CURSOR_RESTS_AT = 0.45;

export function element(name, className, text = "") {
  return Object.assign(document.createElement(name), { className, textContent: text });
}

export function copyOf(id) {
  return document.getElementById(id).content.firstElementChild.cloneNode(true);
}

export class Table {
  rows = [];
  reserve = [];
  ticked = new Set();
  current = null;
  languages = [];
  // The language that the cursor is in.
  column = null;
  #made = 0;
  #byTerm = new Map();

  constructor(pane, { onDraw, onArrival, onCursor, onTicks, onGrowth }) {
    Object.assign(this, { pane, onDraw, onArrival, onCursor, onTicks, onGrowth });
    this.grid = pane.querySelector("table");
    this.body = this.grid.tBodies[0];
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
    return this.#byTerm.get(term);
  }

  rowAt(target) {
    return this.rows[target.closest("tbody tr")?.sectionRowIndex];
  }

  #layOut(languages) {
    this.languages = languages;
    this.column = languages.find(({ code }) => code === this.column?.code) ?? languages[0];
    this.template = copyOf("term-row");
    this.grid.style.setProperty("--languages", languages.length);
    this.grid.classList.toggle("several", languages.length > 1);
    for (const old of this.grid.tHead.querySelectorAll(".target")) old.remove();
    for (const { code, name, direction } of [...languages].reverse()) {
      const [heading, cell] = [copyOf("language-heading"), copyOf("language-cell")];
      Object.assign(heading, { dir: direction, title: name });
      heading.firstElementChild.textContent = name;
      cell.dataset.side = code;
      cell.dir = direction;
      Object.assign(cell.querySelector("bdi"), { lang: code, dir: direction });
      this.grid.tHead.querySelector(".source").after(heading);
      this.template.querySelector(".source").after(cell);
    }
    this.showNotes(languages);
  }

  showNotes(languages) {
    const notes = this.grid.tHead.querySelectorAll(".target .note");
    this.languages.forEach(({ code }, place) => (notes[place].textContent = languages.find((each) => each.code === code)?.note ?? ""));
  }

  restart(rows, languages) {
    this.#layOut(languages);
    this.#byTerm.clear();
    this.body.replaceChildren();
    this.rows = [];
    this.current = null;
    this.tick([...this.ticked], false);
    this.pane.scrollTop = 0;
    this.offer(rows);
    if (!this.current) this.moveTo(null);
  }

  // The cursor goes to the first of these terms that is still listed, at the height where it was.
  resume({ onward, height, code }) {
    const places = new Map([...this.rows, ...this.reserve].map((row, place) => [row.term, place]));
    const row = this.at(places.get(onward.find((term) => places.has(term))) ?? 0);
    if (!row) return;
    this.#scrollTo(row.element.offsetTop - height, row.element.offsetHeight);
    this.moveTo(row, { code, scroll: false });
    this.#revealColumn();
  }

  offer(rows) {
    const first = this.rows.length;
    this.reserve = rows.filter((row) => !this.#byTerm.has(row.term));
    this.fill();
    if (this.current || this.reserve.length + this.rows.length === first) return;
    this.moveTo(this.at(first));
    this.onArrival();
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
    this.#byTerm.set(row.term, row);
    this.onDraw(row);
  }

  // A side is "source" or the code of a language.
  cellOf(row, side) {
    return row.element.querySelector(`[data-side="${side}"]`);
  }

  // A row that was clicked stays under the pointer. From the keyboard, the rows pass under a cursor at rest.
  moveTo(row, { code, scroll = true } = {}) {
    this.current?.element.removeAttribute("aria-selected");
    this.current?.element.querySelector(".cursor")?.classList.remove("cursor");
    this.current = row;
    this.column = this.languages.find((each) => each.code === code) ?? this.column;
    if (row) {
      row.element.ariaSelected = "true";
      this.cellOf(row, this.column.code).classList.add("cursor");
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
    this.#revealColumn();
  }

  // The source column stays put, and covers what scrolls under it.
  #revealColumn() {
    const cell = this.cellOf(this.current, this.column.code).getBoundingClientRect();
    const left = this.cellOf(this.current, "source").getBoundingClientRect().right;
    const right = this.pane.getBoundingClientRect().left + this.pane.clientWidth;
    this.pane.scrollLeft += Math.min(cell.left - left, Math.max(0, cell.right - right));
  }

  #scrollTo(top, rowHeight) {
    this.at(Math.ceil((top + this.pane.clientHeight) / rowHeight) - 1);
    this.pane.scrollTop = top;
  }

  step(by) {
    const wanted = Math.max(0, (this.current ? this.place : this.rows.length) + by);
    this.moveTo(this.at(wanted) ?? this.rows.at(-1) ?? null);
  }

  stepAcross(by) {
    this.moveTo(this.current, { code: this.languages[this.languages.indexOf(this.column) + by]?.code });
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
