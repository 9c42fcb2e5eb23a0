// A table that is wider than its place is shown as a list, so that no action hides beyond the edge.

function fitTables() {
  for (const frame of document.querySelectorAll(".scroll:has(> table > thead)")) {
    frame.classList.remove("stacked");
    if (frame.scrollWidth <= frame.clientWidth) continue;
    const table = frame.querySelector("table");
    const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent.trim());
    for (const cell of table.querySelectorAll(":scope > tbody > tr > td")) {
      const holdsControls = cell.querySelector("a, button, input, select");
      cell.classList.toggle("blank", !cell.children.length && !cell.textContent.trim());
      if (!holdsControls && cell.matches(".number, .muted")) cell.dataset.label = headings[cell.cellIndex];
    }
    frame.classList.add("stacked");
  }
}

fitTables();
addEventListener("resize", fitTables);
document.addEventListener("htmx:afterSwap", fitTables);
