// Correcting either side of a row where it stands.

import { copyOf } from "./table.js";

export class Editor {
  #open = null;

  constructor(table, { textOf, onText, onEnter, onTab }) {
    Object.assign(this, { table, textOf, onText, onEnter, onTab });
  }

  get isOpen() {
    return Boolean(this.#open);
  }

  // The field takes the focus before the next key arrives, so nothing typed can act as a shortcut.
  open(row, side) {
    this.close();
    const cell = this.table.cellOf(row, side);
    const { lang, dir } = cell.querySelector("bdi");
    const input = Object.assign(copyOf("edit-field"), { lang, dir, ariaLabel: side === "source" ? "Term" : "Translation" });
    this.#open = { row, side, input };
    input.value = this.textOf(row, side);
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
    if (!discard && text && (goesOn || text !== this.textOf(row, side))) this.onText(row, side, text, { goesOn });
  }

  #onKey(event) {
    const { row, side, input } = this.#open;
    // An input method confirms its own text with Enter; Safari tells that only by the key code.
    if (event.isComposing || event.keyCode === 229 || !["Enter", "Escape", "Tab"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Escape") return this.close({ discard: true });
    if (event.key === "Enter" && !input.value.trim()) return input.reportValidity();
    this.close({ goesOn: true });
    if (event.key === "Tab") this.onTab(row, side);
    else this.onEnter(row);
  }
}
