// On a phone the sidebar covers the page, so choosing a page closes it.
document.onclick = (event) => {
  if (innerWidth < 768 && event.target.closest(".st-key-menu a")) {
    document.querySelector("[data-testid=stSidebarCollapseButton] button").click();
  }
};
