// Keys are matched by their place on the keyboard, so they work while a Korean or Japanese IME is on.
document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  const key = event.code.match(/^(?:Key|Digit|Numpad)(\w)$/)?.[1];
  const button = key && document.querySelector(`[data-key="${key}"]`);
  if (!button) return;
  event.preventDefault();
  button.click();
});

document.addEventListener("click", (event) => {
  const opener = event.target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
});

document.addEventListener("htmx:afterRequest", (event) => {
  document.getElementById("unsent").hidden = Boolean(event.detail.successful);
});
