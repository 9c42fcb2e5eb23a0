// A button with data-source and data-target fills in the pair of the dialog that it opens.

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-opens][data-source]");
  if (!button) return;
  const fields = document.getElementById(button.dataset.opens).querySelector("form").elements;
  fields.source.value = button.dataset.source;
  fields.target.value = button.dataset.target;
});
