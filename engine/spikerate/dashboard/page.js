// On a phone the sidebar covers the page, so choosing a page closes it.
window.closeMenu ??= (event) => {
  if (innerWidth < 768 && event.target.closest(".st-key-menu a")) {
    const button = "[data-testid=stSidebarCollapseButton] button[aria-expanded=true]";
    setTimeout(() => document.querySelector(button)?.click());
  }
};
document.addEventListener("click", window.closeMenu, { capture: true });

// The second half of a double click is never another round, nor a swap back.
window.tapOnce ??= (event) => {
  const once = ".st-key-taps button, .st-key-swap button";
  if (event.detail > 1 && event.target.closest(once)) event.stopPropagation();
};
document.addEventListener("click", window.tapOnce, { capture: true });
