// A button with data-source and data-target fills in the pair of the dialog that it opens.

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-opens][data-source]");
  if (!button) return;
  const fields = document.getElementById(button.dataset.opens).querySelector("form").elements;
  fields.source.value = button.dataset.source;
  fields.target.value = button.dataset.target;
});

// Every other action on a concept's page loads it anew, so what is typed in a form[data-draft] is kept until it is stored.

const valueOf = (field) => (field.type === "checkbox" ? field.checked : field.value);
const tidied = (value) => String(value).trim();

for (const form of document.querySelectorAll("form[data-draft]")) {
  const key = `${location.pathname} ${form.dataset.draft}`;
  const fields = [...form.elements].filter((field) => field.name && !["hidden", "submit"].includes(field.type));
  const initial = (field) =>
    field.type === "checkbox" ? field.defaultChecked : (field.defaultValue ?? field.querySelector("[selected]")?.value ?? "");
  const stored = (field) => form.elements[`seen_${field.name}`]?.value ?? initial(field);
  const notice = form.querySelector("[role=status]");
  const overtaken = [];

  function remember() {
    const changed = fields.filter((field) => tidied(valueOf(field)) !== tidied(stored(field)));
    const draft = Object.fromEntries(changed.map((field) => [field.name, [stored(field), valueOf(field)]]));
    if (changed.length) sessionStorage.setItem(key, JSON.stringify(draft));
    else sessionStorage.removeItem(key);
    notice.textContent = changed.length ? ["Not saved yet.", ...overtaken].join(" ") : "";
  }

  for (const [name, [before, typed]] of Object.entries(JSON.parse(sessionStorage.getItem(key)) ?? {})) {
    const field = form.elements[name];
    if (tidied(typed) === tidied(stored(field))) continue;
    if (before !== stored(field)) overtaken.push(`It would replace “${stored(field)}”, stored since you began.`);
    field[field.type === "checkbox" ? "checked" : "value"] = typed;
  }
  remember();
  form.addEventListener("input", remember);
}

// "All" ticks the rows of this page too, and a row that is unticked afterwards is left out.

const selection = document.getElementById("selection");
const rowTicks = () => [...selection.querySelectorAll('[name="concept"]')];

selection?.addEventListener("change", ({ target }) => {
  if (target.name === "all") for (const box of rowTicks()) box.checked = target.checked;
});
selection?.addEventListener("submit", () => {
  selection.elements.unticked.value = rowTicks().flatMap((box) => (box.checked ? [] : box.value)).join(" ");
});

// The box at the head of an import's changes never ticks one that would undo somebody's work.

document.querySelector("[data-ticks-changes]")?.addEventListener("change", ({ target }) => {
  for (const box of target.form.querySelectorAll('[name="take"]')) box.checked = target.checked && !("held" in box.dataset);
});
