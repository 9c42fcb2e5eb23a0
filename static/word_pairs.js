// The plateau plot and the recall field both work the cut-off's radio buttons.

document.addEventListener("click", (event) => {
  const plateau = event.target.closest('.plateaus a[href^="#"]');
  if (!plateau) return;
  event.preventDefault();
  document.querySelector(plateau.getAttribute("href")).click();
});

document.addEventListener("input", ({ target }) => {
  if (target.dataset.ticks) document.getElementById(target.dataset.ticks).checked = true;
});
