// Says when a box is wider than the page, and lets the keyboard scroll it.

export function cueOverflow(box) {
  // The styles decide what scrolls, so a new kind of box needs no mention here.
  if (!["auto", "scroll"].includes(getComputedStyle(box).overflowX)) return;
  const cue = document.createElement("p");
  cue.className = "scroll-cue";
  cue.textContent = "Scroll sideways →";
  cue.hidden = true;
  box.before(cue);

  function update() {
    const beyond = box.scrollWidth - box.clientWidth;
    cue.hidden = beyond <= 1;
    box.classList.toggle("more", beyond - box.scrollLeft > 1);
    if (cue.hidden) box.removeAttribute("tabindex");
    else box.tabIndex = 0;
  }

  for (const event of ["scroll", "input"]) box.addEventListener(event, update, { passive: true });
  const observer = new ResizeObserver(update); // also when a fold opens
  for (const element of [box, ...box.querySelectorAll(":scope > :not(span)")]) {
    observer.observe(element);
  }
  new MutationObserver(update).observe(box, { childList: true, subtree: true }); // typesetting
}
