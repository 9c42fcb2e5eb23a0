// The approver's list. Answers go out one after another, so a key never waits for the server and none overtakes another.

const list = document.getElementById("terms");
const problem = document.getElementById("problem");
let sending = Promise.resolve();
// The ids of the cards whose requests are on their way.
const unsent = [];
// By id, a card as the server last gave it, with what the person had typed into it.
const stored = new Map();
// The cards answered on this page, as they were asked, the latest last.
const answered = [];

const cards = () => [...list.querySelectorAll(".approval")];
const current = () => list.querySelector(".approval.current");
const isWaiting = (card) => card.classList.contains("waiting") && !card.classList.contains("sending");

function moveTo(card, { scroll = true } = {}) {
  if (!card) return;
  current()?.classList.remove("current");
  card.classList.add("current");
  if (!scroll) return;
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

function say(message) {
  problem.textContent = message;
  problem.hidden = !message;
}

async function ask(address, body) {
  const request = { method: body ? "POST" : "GET", body, headers: { "X-Part": "1" } };
  const reply = await fetch(address, request).catch(() => null);
  if (reply?.ok) return new DOMParser().parseFromString(await reply.text(), "text/html");
  const isInWords = reply?.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Error(isInWords ? await reply.text() : "That was not saved. Check your connection, then try again.");
}

function show(id, card) {
  const old = document.getElementById(id);
  const hadFocus = old.contains(document.activeElement);
  card.id = id;
  card.classList.toggle("current", old === current());
  old.replaceWith(card);
  if (hadFocus) card.focus({ preventScroll: true });
}

// `request` is asked for only when its turn comes, since an undo needs the reply to the answer before it.
function send(id, request) {
  if (!stored.has(id)) stored.set(id, document.getElementById(id).cloneNode(true));
  unsent.push(id);
  sending = sending.then(async () => {
    try {
      const [address, body] = request(stored.get(id)) ?? [];
      if (!address) return;
      const reply = await ask(address, body);
      stored.set(id, reply.querySelector(".approval"));
      document.getElementById("progress").replaceChildren(...reply.getElementById("progress").childNodes);
      const notice = reply.querySelector(".approval .notice");
      if (notice) say(`${stored.get(id).dataset.name}: ${notice.textContent}`);
    } catch (error) {
      say(`${stored.get(id).dataset.name}: ${error.message}`);
    } finally {
      unsent.shift();
      const card = document.getElementById(id);
      const isBeingFilledIn = isWaiting(card) && isWaiting(stored.get(id)) && card.querySelector("details[open]");
      if (!unsent.includes(id) && !isBeingFilledIn) show(id, stored.get(id).cloneNode(true));
    }
  });
}

// The question comes back at once, so that the next key finds it.
function undo(id) {
  const at = answered.findLastIndex((card) => card.id === id);
  send(id, (card) => {
    const form = card.querySelector("form.undo");
    return form && [form.getAttribute("action"), new FormData(form)];
  });
  if (at >= 0) show(id, answered.splice(at, 1)[0]);
  moveTo(document.getElementById(id));
}

list.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const card = form.closest(".approval");
  const isComment = form.matches(".commenting");
  if (card.classList.contains("sending") && !isComment) return;
  say("");
  if (form.matches(".undo")) return undo(card.id);
  const body = new FormData(form, event.submitter);
  send(card.id, () => [form.getAttribute("action"), body]);
  for (const panel of card.querySelectorAll("details[open]")) panel.open = false;
  if (isComment) return moveTo(card);
  answered.push(card.cloneNode(true));
  card.classList.add("sending");
  const all = cards();
  const next = all.slice(all.indexOf(card)).find(isWaiting);
  // Under a thumb, a list that scrolled by itself would take the second tap of a double one for the next answer.
  moveTo(next ?? card, { scroll: !matchMedia("(hover: none)").matches });
});

function openPanel(panel) {
  panel.open = true;
  const field = panel.querySelector("input[type=text], textarea");
  field.focus();
  field.select();
}

list.addEventListener("click", (event) => {
  moveTo(event.target.closest(".approval"), { scroll: false });
  const panel = event.target.closest("summary")?.parentElement;
  if (panel && !panel.open) {
    event.preventDefault();
    openPanel(panel);
  }
  const rival = event.target.closest("[data-rival]");
  if (rival) {
    const changing = current().querySelector("details.change");
    changing.querySelector("input[type=text]").value = rival.dataset.rival;
    openPanel(changing);
  }
});

list.addEventListener("keydown", (event) => {
  const panel = event.target.closest("details[open]");
  if (!panel || event.isComposing) return;
  if (event.key === "Escape") {
    panel.open = false;
    moveTo(current());
  } else if (event.key === "Enter" && !event.shiftKey && event.target.matches("textarea")) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});

const step = (by) => moveTo(cards()[cards().indexOf(current()) + by]);
const press = (part) => () => current()?.querySelector(part)?.click();
const KEYS = {
  a: press("button[value=approve]"),
  r: press("button[value=reject]"),
  c: press("details.change summary"),
  m: press("details.comment-on summary"),
  z: () => (answered.length ? undo(answered.at(-1).id) : press("form.undo button")()),
  j: () => step(1),
  k: () => step(-1),
  ArrowDown: () => step(1),
  ArrowUp: () => step(-1),
};
document.addEventListener("shortcut", (event) => {
  if (!Object.hasOwn(KEYS, event.detail.key)) return;
  event.preventDefault();
  KEYS[event.detail.key]();
});

const nearTheEnd = new IntersectionObserver(
  async ([{ isIntersecting, target }]) => {
    if (!isIntersecting) return;
    nearTheEnd.unobserve(target);
    // If this fails, the link stays and leads to the same cards.
    const reply = await ask(target.href).catch(() => null);
    if (!reply) return;
    target.replaceWith(...[...reply.getElementById("terms").children].filter(({ id }) => !id || !document.getElementById(id)));
    watchTheEnd();
  },
  { rootMargin: "2000px" },
);

function watchTheEnd() {
  const more = list.querySelector("a.more");
  if (more) nearTheEnd.observe(more);
}

watchTheEnd();
moveTo(cards()[0], { scroll: false });
problem.addEventListener("click", () => say(""));
addEventListener("beforeunload", (event) => unsent.length && event.preventDefault());
