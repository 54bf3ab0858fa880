
// The copy buttons of answer.html. The dashboard runs this again with each one that it draws.
window.copyOnClick ??= async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
  } catch {
    // A page that is served without HTTPS has no navigator.clipboard.
    const box = button.parentElement.appendChild(document.createElement("textarea"));
    box.value = button.dataset.copy;
    box.select();
    document.execCommand("copy");
    box.remove();
  }
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
};
document.addEventListener("click", window.copyOnClick);
