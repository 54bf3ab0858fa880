// On a phone the sidebar covers the page, so choosing a page closes it.
window.closeMenu ??= (event) => {
  if (innerWidth < 768 && event.target.closest(".st-key-menu a")) {
    const button = "[data-testid=stSidebarCollapseButton] button[aria-expanded=true]";
    setTimeout(() => document.querySelector(button)?.click());
  }
};
document.addEventListener("click", window.closeMenu, { capture: true });

// A round takes a minute to play, so the second half of a double click is never another round.
window.tapOnce ??= (event) => {
  if (event.detail > 1 && event.target.closest(".st-key-taps button")) event.stopPropagation();
};
document.addEventListener("click", window.tapOnce, { capture: true });
