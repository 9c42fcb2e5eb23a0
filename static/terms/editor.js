// Correcting either side of a row where it stands.

import { SIDES, pairOf } from "./table.js";

export class Editor {
  #open = null;

  constructor(table, { onText, onEnter }) {
    Object.assign(this, { table, onText, onEnter });
  }

  // The field takes the focus before the next key arrives, so nothing typed can act as a shortcut.
  open(row, side) {
    this.close();
    const cell = row.element.querySelector(`.${side}`);
    const input = document.getElementById(`edit-${side}`).content.firstElementChild.cloneNode();
    this.#open = { row, side, input };
    input.value = pairOf(row)[side];
    input.addEventListener("keydown", (event) => this.#onKey(event));
    // Turning to another window, to look something up, is not leaving the field.
    input.addEventListener("blur", () => document.activeElement !== input && this.close());
    cell.append(input);
    input.focus({ preventScroll: true });
    input.select();
  }

  close({ discard = false, goesOn = false } = {}) {
    if (!this.#open) return;
    const { row, side, input } = this.#open;
    const text = input.value.trim().replace(/\s+/g, " ");
    this.#open = null;
    if (document.activeElement === input) this.table.grid.focus({ preventScroll: true });
    input.remove();
    if (!discard && text) this.onText(row, side, text, { goesOn });
  }

  #onKey(event) {
    const { row, side, input } = this.#open;
    // An input method confirms its own text with Enter; Safari tells that only by the key code.
    if (event.isComposing || event.keyCode === 229 || !["Enter", "Escape", "Tab"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Escape") return this.close({ discard: true });
    if (!input.value.trim()) return input.reportValidity();
    this.close({ goesOn: true });
    if (event.key === "Tab") this.open(row, SIDES.find((other) => other !== side));
    else this.onEnter(row);
  }
}
