// What the screen says: counts, the outlook, the last decision, whether all is saved, and anything refused.

import { element } from "./table.js";

const REASONS_SHOWN = 4;

export const part = (id) => document.getElementById(id);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share) => (share < 0.01 ? "<1%" : `${Math.round(share * 100)}%`);

export class Status {
  counts = {};
  #isRefused = false;

  // `words` has the noun for what is decided on, and what each answer is called once given.
  constructor(words) {
    this.words = words;
  }

  showCounts(counts = this.counts) {
    this.counts = counts;
    for (const label of part("states").querySelectorAll("label")) {
      const { value, checked } = label.control;
      label.querySelector(".count").textContent = counts[value]?.toLocaleString("en") ?? "";
      if ("ifAny" in label.dataset) label.hidden = !counts[value] && !checked;
    }
  }

  recount(from, to) {
    this.counts[from] = Math.max(0, this.counts[from] - 1);
    this.counts[to] += 1;
  }

  showOutlook({ text, running_out }) {
    // It is a live region, so the same words must not be set twice.
    if (part("outlook").textContent !== text) part("outlook").textContent = text;
    part("outlook").classList.toggle("running-out", running_out);
  }

  showLast(decision) {
    const what = decision?.size === 1 ? decision.label : counted(decision?.size ?? 0, this.words.noun);
    part("last").replaceChildren(...(decision ? [`${this.words[decision.answer]} `, element("bdi", "", what)] : []));
  }

  showSaving({ pending, trouble }) {
    // Only a later decision, made once the refusal has been closed, says "Saved" again.
    this.#isRefused = Boolean(part("refusals").querySelector(".stays")) || (this.#isRefused && !pending.length);
    const settled = this.#isRefused ? "Not saved" : "Saved";
    part("saving").textContent = trouble ? `${counted(pending.length, "decision")} not saved yet. ${trouble}` : pending.length ? "Saving…" : settled;
    part("saving").classList.toggle("trouble", Boolean(trouble) || this.#isRefused);
    if (trouble) this.announce(part("saving").textContent);
  }

  announce(text) {
    part("announcer").textContent = text;
  }

  // What was not stored stays up until it is dismissed: a quick typist is several rows on by the time it shows.
  refuse(reasons, { stays = false } = {}) {
    const list = part("refusals").querySelector("ul");
    this.forget();
    for (const reason of reasons.slice(0, REASONS_SHOWN)) list.append(element("li", stays ? "stays" : "", reason));
    if (reasons.length > REASONS_SHOWN) list.append(element("li", "stays", `And ${reasons.length - REASONS_SHOWN} more.`));
    part("refusals").hidden = false;
    list.scrollTop = list.scrollHeight;
  }

  forget({ all = false } = {}) {
    for (const reason of part("refusals").querySelectorAll(all ? "li" : "li:not(.stays)")) reason.remove();
    part("refusals").hidden = !part("refusals").querySelector("li");
  }
}
