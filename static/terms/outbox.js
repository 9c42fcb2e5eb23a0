// Decisions on their way to the server. They go in order, and again under the same keys until each is answered.
// The tab remembers them, so a reload loses none.

import { ask } from "./server.js";

const TERMS_AT_ONCE = 50;
const LONGEST_PAUSE_MS = 8000;
const TRIES_AFTER_A_FAULT = 3;
const UNACCEPTABLE = [400, 413, 422];
const SHUT_OUT = [401, 403, 404];

export function newKey() {
  // randomUUID is missing where the site is served without TLS.
  return [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(16)).join("-");
}

export class Outbox {
  #failures = 0;
  #isSending = false;
  #waiters = [];
  trouble = "";

  constructor(address, storageName, { onResult, onChange }) {
    Object.assign(this, { address, storageName, onResult, onChange });
    this.pending = JSON.parse(sessionStorage.getItem(storageName)) ?? [];
    addEventListener("beforeunload", (event) => this.pending.length && event.preventDefault());
  }

  add(decision) {
    this.pending.push(decision);
    this.#changed();
    this.send();
  }

  drained() {
    return this.pending.length ? new Promise((resolve) => this.#waiters.push(resolve)) : Promise.resolve();
  }

  async send() {
    if (this.#isSending) return;
    this.#isSending = true;
    while (this.pending.length) {
      const batch = this.#nextBatch();
      try {
        this.#settle((await ask(this.address, { decisions: batch })).results);
      } catch (failure) {
        await this.#recover(failure, batch);
      }
    }
    this.#isSending = false;
  }

  // After a failure they go singly, so that one bad decision cannot take others with it.
  #nextBatch() {
    let terms = 0;
    const over = this.pending.findIndex((decision) => (terms += decision.terms.length) > TERMS_AT_ONCE);
    return this.pending.slice(0, this.#failures ? 1 : over < 0 ? undefined : Math.max(over, 1));
  }

  async #recover({ status, message }, batch) {
    this.#failures += 1;
    const isHopeless = UNACCEPTABLE.includes(status) || (status === 500 && this.#failures >= TRIES_AFTER_A_FAULT);
    if (isHopeless && batch.length === 1) return this.#settle([{ error: message }]);
    if (isHopeless) return;
    this.trouble = SHUT_OUT.includes(status) ? "Reload the page and sign in: they are sent then." : "Trying again.";
    this.#changed();
    await new Promise((resolve) => setTimeout(resolve, Math.min(125 * 2 ** this.#failures, LONGEST_PAUSE_MS)));
  }

  #settle(results) {
    const answered = this.pending.splice(0, results.length);
    this.#failures = 0;
    this.trouble = "";
    results.forEach((result, place) => this.onResult(answered[place], result));
    this.#changed();
    if (!this.pending.length) this.#waiters.splice(0).forEach((resolve) => resolve());
  }

  #changed() {
    sessionStorage.setItem(this.storageName, JSON.stringify(this.pending));
    this.onChange();
  }
}
