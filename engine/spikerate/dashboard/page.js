// A link to one of our pages opens as Back and Forward do, which spares the seconds of a reload.
window.openInPlace ??= (event) => {
  const link = event.target.closest('a[href^="./"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  if (event.detail > 1) return;
  if (link.href !== location.href) {
    history.pushState({}, "", link.href);
    dispatchEvent(new PopStateEvent("popstate"));
  }
  document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
  if (innerWidth < 768) {
    // On a phone the sidebar covers the page.
    document.querySelector("[data-testid=stSidebarCollapseButton] button[aria-expanded=true]")?.click();
  }
};
document.addEventListener("click", window.openInPlace);

// Streamlit's logo would go home with an empty address. The menu's first link keeps the choices.
window.homeByMenu ??= (event) => {
  if (!event.target.closest("[data-testid=stLogoLink]")) return;
  event.stopPropagation();
  document.querySelector("nav.menu a")?.click();
};
document.addEventListener("click", window.homeByMenu, { capture: true });

// The second half of a double click is never another round or result, a swap back or another undo.
window.tapOnce ??= (event) => {
  const once = ".st-key-taps button, .st-key-swap button, .st-key-entries .stButton, [class*=st-key-undo_]";
  if (event.detail > 1 && event.target.closest(once)) event.stopPropagation();
};
document.addEventListener("click", window.tapOnce, { capture: true });
