// The Terms screen: what each key and click does. Letters and digits reach the buttons through keys.js.

import { Decisions } from "./deciding.js";
import { Editor } from "./editor.js";
import { Evidence, selectedWords } from "./evidence.js";
import { Feed } from "./feed.js";
import { Outbox } from "./outbox.js";
import { ask } from "./server.js";
import { Status, counted } from "./status.js";
import { STATE_NAMES, Table, pairOf } from "./table.js";

const TYPING_PAUSE_MS = 200;
const TYPING_IS_OVER_MS = 1200;
const PAGE_OF_ROWS = 15;
const LONGEST_TERM = 300;

const part = (id) => document.getElementById(id);
const start = JSON.parse(part("terms-start").textContent);
const form = part("filters");
const status = new Status();

const table = new Table(part("pane"), { onCursor: showCursor, onTicks: showTicks, onGrowth: () => feed.topUp() });
const evidence = new Evidence(part("evidence"), start.addresses);
const outbox = new Outbox(start.addresses.decide, start.outbox, {
  onChange: () => status.showSaving(outbox),
  onResult(decision, result) {
    decisions.settle(decision, result);
    showDecisions();
    feed.refresh();
  },
});
const decisions = new Decisions(table, outbox, {
  onRecount: (from, to) => status.recount(from, to),
  onRefusal: (notices) => status.refuse(notices, { stays: true }),
});
const feed = new Feed(start.addresses.rows, form, table, outbox, {
  onFailure: ({ message }) => status.refuse([`The table could not be loaded. ${message}`]),
  onPage(page) {
    if (!outbox.pending.length) status.showCounts(page.counts);
    status.showOutlook(page.outlook);
    showEnd();
  },
});
const editor = new Editor(table, {
  onText: (row, side, text, { goesOn }) => correct(row, side, text, { waits: goesOn }),
  onEnter: (row) => decide("keep", { rows: [row] }),
});
let rangeStart = null;
let ignoredUntil = 0;
let isSelecting = false;
let usedPointer = false;

function showCursor() {
  evidence.show(table);
  showEnd();
  const row = table.current;
  if (row) status.announce([...Object.values(pairOf(row)), STATE_NAMES[row.standing.state]].filter(Boolean).join(", "));
}

function showEnd() {
  const isOver = !feed.hasMore && !table.reserve.length;
  part("end").hidden = !isOver || !table.rows.length;
  part("nothing").hidden = !isOver || table.rows.length > 0;
  const search = new URLSearchParams({ q: form.elements.q.value });
  part("nothing").querySelector("a").search = search;
}

function showTicks() {
  const { size } = table.ticked;
  const listed = Math.min(status.counts[form.elements.state.value] ?? 0, start.most_at_once);
  part("ticks").hidden = !size;
  part("ticked").textContent = `${counted(size, "term")} ticked`;
  part("tick-more").hidden = size >= listed;
  part("tick-more").textContent = `Tick ${listed < start.most_at_once ? "all" : "the first"} ${listed.toLocaleString("en")}`;
  part("tick-all").checked = size > 0 && size === table.rows.length;
  part("tick-all").indeterminate = size > 0 && size < table.rows.length;
  for (const count of document.querySelectorAll(".how-many")) count.textContent = size ? ` ${size}` : "";
}

function showDecisions() {
  status.showCounts();
  status.showLast(decisions.made.at(-1));
  evidence.show(table);
}

// A key acts on the row that the person sees, or is refused in words.
function rowInView() {
  if (feed.isLoading) status.refuse(["That key did nothing: the table was still loading."]);
  else if (!table.current) status.refuse([`That key did nothing: ${feed.hasMore ? "the next terms have not arrived yet" : "no term is left in this list"}.`]);
  return feed.isLoading ? null : table.current;
}

function nextAfter(row) {
  const passesDecided = form.elements.state.value === "open";
  let place = table.rows.indexOf(row) + 1;
  while (passesDecided && table.at(place) && table.at(place).standing.state !== "open") place += 1;
  return table.at(place);
}

function decide(answer, { rows = table.rows.filter((row) => table.ticked.has(row)), untranslated = false } = {}) {
  if ((feed.isLoading || !rows.length) && !rowInView()) return;
  if (!rows.length) rows = [table.current];
  if (rows.length > start.most_at_once) return status.refuse([`One decision covers ${counted(start.most_at_once, "term")} at most. Tick fewer.`]);
  const lacking = answer === "keep" && !untranslated && rows.find((row) => !pairOf(row).target);
  if (lacking) return status.refuse([`“${lacking.source}” has no translation yet. Type one with E, or select it in a sentence.`]);
  decisions.decide(rows, answer, { untranslated });
  table.tick(rows, false);
  // After a bulk decision, the rows left unticked among them are still to be decided.
  table.moveTo(nextAfter(rows.length > 1 && form.elements.state.value === "open" ? rows[0] : rows.at(-1)));
  showDecisions();
}

// A correction waits for the key that keeps it. To a kept term, one that was typed or chosen is stored at once.
function correct(row, side, text, { selected = false, waits = false } = {}) {
  const others = row.draft?.selected.filter((each) => each !== side) ?? [];
  const draft = { ...pairOf(row), [side]: text, selected: selected ? [...others, side] : others };
  const original = pairOf({ ...row, draft: null });
  row.draft = draft.source === original.source && draft.target === original.target ? null : draft;
  if (row.draft && row.standing.state === "kept" && !waits) decisions.decide([row], "keep");
  table.draw(row);
  showDecisions();
}

async function takeSelection() {
  const selection = selectedWords(evidence.lines);
  const row = selection && selection.words.length <= LONGEST_TERM && rowInView();
  if (!row) return;
  const { side, words } = selection;
  correct(row, side, words, { selected: true, waits: true });
  const { draft } = row;
  // Only a preview: if the row is kept sooner, the server makes the same dictionary form.
  const query = new URLSearchParams({ term: row.term, side, words });
  const made = draft && (await ask(`${start.addresses.form}?${query}`).catch(() => null));
  if (made && row.draft === draft) correct(row, side, made.text, { waits: true });
}

async function tickMore() {
  const wanted = start.most_at_once;
  if (feed.hasMore && table.rows.length < wanted) await feed.extend(wanted - table.rows.length).catch(feed.onFailure);
  table.at(wanted - 1);
  tick(table.rows);
}

// Rows decided since the list was loaded no longer belong to it.
function tick(rows) {
  const state = form.elements.state.value;
  const listed = rows.filter((row) => state === "all" || row.standing.state === state);
  table.tick(listed.slice(0, start.most_at_once), true);
}

// What follows a refused E or S was meant as text, so it is dropped until the typing stops.
function ignoreTyping() {
  ignoredUntil = performance.now() + TYPING_IS_OVER_MS;
}

function isIgnored() {
  if (performance.now() >= ignoredUntil) return false;
  ignoreTyping();
  return true;
}

function edit(side) {
  if (!rowInView()) return ignoreTyping();
  table.moveTo(table.current);
  editor.open(table.current, side);
}

const ACTIONS = {
  keep: () => decide("keep"),
  reject: () => decide("reject"),
  skip: () => decide("skip"),
  untranslated: () => decide("keep", { untranslated: true }),
  source: () => edit("source"),
  target: () => edit("target"),
  translation(button) {
    const row = rowInView();
    if (!row) return;
    row.illustrated = row.translations[button.value].text;
    correct(row, "target", row.illustrated);
    showCursor();
  },
  undo() {
    if (feed.isLoading) return rowInView();
    if (!decisions.made.length) return status.refuse(["Nothing is left to undo. Earlier decisions can be changed under Kept and Rejected."]);
    const { size, earlier } = decisions.made.at(-1);
    table.moveTo(decisions.undo());
    showDecisions();
    // Of a bulk decision from an earlier visit, only one row is known here.
    if (size > earlier.length) feed.reload();
  },
  "tick-all": () => (table.ticked.size ? ACTIONS.untick() : tick(table.onScreen)),
  "tick-more": tickMore,
  untick: () => table.tick([...table.ticked], false),
  widen() {
    for (const field of part("narrowing").querySelectorAll("[name]")) field[field.type === "checkbox" ? "checked" : "value"] = "";
    part("narrowing").open = false;
    applyFilters();
  },
  dismiss: () => status.forget({ all: true }),
};

function focusTable() {
  table.grid.focus({ preventScroll: true });
}

part("terms").addEventListener("click", ({ target }) => {
  const button = target.closest("[data-action]");
  if (!button) return;
  status.forget();
  focusTable();
  ACTIONS[button.dataset.action](button);
  showTicks();
});

table.body.addEventListener("click", ({ target, shiftKey }) => {
  const row = table.rowAt(target);
  if (!row || target.matches("input:not([type=checkbox])")) return;
  if (shiftKey) table.tick(table.between(table.current ?? row, row), true);
  else if (target.closest(".tick")) table.tick([row], !table.ticked.has(row));
  rangeStart = null;
  table.moveTo(row, { scroll: false });
  focusTable();
});

table.body.addEventListener("dblclick", ({ target }) => {
  const side = target.closest("[data-side]")?.dataset.side;
  if (side && !target.matches("input") && rowInView()) editor.open(table.current, side);
});

document.addEventListener("shortcut", (event) => {
  const { key, element } = event.detail;
  if (isIgnored() || document.activeElement.closest(".popup[open] > .card")) event.preventDefault();
  else if (!element && /^[1-9]$/.test(key) && rowInView()) status.refuse([`There is no translation ${key}.`]);
});

document.addEventListener("pointerup", () => {
  if (!isSelecting) return;
  setTimeout(takeSelection);
  focusTable();
});
// On a touch screen, the handles of a selection send no pointer events.
document.addEventListener("selectionchange", () => matchMedia("(hover: none)").matches && soon(takeSelection, 3 * TYPING_PAUSE_MS));

document.addEventListener("keydown", (event) => {
  const { key, target, shiftKey } = event;
  if (target.closest("input:not([type=checkbox]), select, dialog, #lines, .popup[open]") || event.altKey) return;
  const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE_OF_ROWS, PageUp: -PAGE_OF_ROWS, Home: -Infinity }[key];
  if (event.ctrlKey || event.metaKey) {
    if (key !== "z" || event.repeat) return;
    ACTIONS.undo();
  } else if (steps) {
    if (shiftKey && rangeStart) table.tick(table.between(rangeStart, table.current), false);
    rangeStart = shiftKey ? (table.rows.includes(rangeStart) ? rangeStart : table.current) : null;
    table.step(steps);
    if (rangeStart) table.tick(table.between(rangeStart, table.current), true);
  } else if (key === " " && !target.matches("input, button, summary")) {
    if (!event.repeat && !isIgnored() && rowInView()) {
      table.tick([table.current], !table.ticked.has(table.current));
      table.step(1);
    }
  } else if (key === "Escape") {
    if (!part("refusals").hidden) ACTIONS.dismiss();
    else if (table.ticked.size) ACTIONS.untick();
    else if (table.current?.draft) {
      table.current.draft = null;
      table.draw(table.current);
      showDecisions();
    }
  } else {
    return;
  }
  event.preventDefault();
});

const timers = new Map();

function soon(action, delay) {
  clearTimeout(timers.get(action));
  timers.set(action, setTimeout(action, delay));
}

function applyFilters() {
  const query = new URLSearchParams(feed.filters);
  history.replaceState(null, "", `?${query}`);
  showFilters();
  feed.reload();
}

function showFilters() {
  const query = new URLSearchParams(feed.filters);
  for (const link of document.querySelectorAll("[data-download]")) {
    link.search = `${query}&limit=${part("download-size").value}&format=${link.dataset.download}`;
  }
  const narrowing = [...part("narrowing").querySelectorAll("[name]")].filter(({ name }) => query.has(name));
  part("narrowed").textContent = narrowing.length || "";
  for (const heading of table.grid.querySelectorAll("[data-sorts]")) {
    const order = query.get("sort");
    heading.closest("th").ariaSort = order?.replace("-", "") !== heading.dataset.sorts.replace("-", "") ? null : order.startsWith("-") ? "descending" : "ascending";
  }
}

document.addEventListener("pointerdown", ({ target }) => {
  usedPointer = true;
  isSelecting = evidence.lines.contains(target);
  for (const menu of document.querySelectorAll(".popup[open]")) menu.open = menu.contains(target);
});
document.addEventListener("keydown", () => (usedPointer = false), { capture: true });

form.elements.q.addEventListener("focus", ({ target }) => usedPointer || target.select());

part("download-size").addEventListener("change", showFilters);

form.addEventListener("input", ({ target }) => {
  const isTyped = target.matches("[type=search], [type=number]");
  feed.expire();
  soon(applyFilters, isTyped ? TYPING_PAUSE_MS : 0);
  if (!isTyped && usedPointer) focusTable();
});

// The fields take the focus at once, so that a figure typed next cannot choose a translation.
part("narrowing").firstElementChild.addEventListener("click", (event) => {
  event.preventDefault();
  part("narrowing").open = !part("narrowing").open;
  if (part("narrowing").open) form.elements.min_frequency.focus();
  else focusTable();
});

form.parentElement.addEventListener("keydown", (event) => {
  const leaves = ["Enter", "Escape"].includes(event.key) || (event.key === "ArrowDown" && event.target.type === "search");
  if (!leaves || event.isComposing || (event.key === "Enter" && event.target.matches("summary, button, a, [type=file]"))) return;
  event.preventDefault();
  event.stopPropagation();
  for (const menu of document.querySelectorAll(".popup")) menu.open = false;
  if (feed.isLoading) soon(applyFilters, 0);
  focusTable();
});

table.grid.tHead.addEventListener("click", ({ target }) => {
  const first = target.closest("[data-sorts]")?.dataset.sorts;
  if (!first) return;
  const orders = [first, first.startsWith("-") ? first.slice(1) : `-${first}`, ""];
  form.elements.sort.value = orders[(orders.indexOf(form.elements.sort.value) + 1) % orders.length];
  applyFilters();
  focusTable();
});

// A link waits for the decisions that are under way, so that the next page has them.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || !outbox.pending.length || outbox.trouble || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  outbox.drained().then(() => link.click());
});

showFilters();
decisions.recall(start.history);
feed.begin(start.page);
showDecisions();
status.showSaving(outbox);
focusTable();
if (outbox.pending.length) {
  // Left over from before a reload, so the page was made without them.
  feed.expire();
  outbox.send().then(() => (part("refusals").hidden ? location.reload() : feed.reload(feed.formerPlace)));
} else if (feed.formerPlace) {
  feed.reload(feed.formerPlace);
}
