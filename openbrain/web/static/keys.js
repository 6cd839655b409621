// The keyboard. A key presses the control that names it in `data-key`: the row's, or else the page's.
import { undo } from "./buttons.js";
import { all, currentRow, main, reveal, rows } from "./dom.js";
import { closePanels } from "./panel.js";

function controlFor(key) {
  const row = currentRow() ?? main.querySelector(".lead[data-entry]");
  const named = all("[data-key]", document).filter((control) => control.dataset.key === key && !control.closest("[inert]"));
  const within = (wanted) => named.find((control) => control.closest("[data-entry]") === wanted);
  return (row && within(row)) ?? within(null);
}

function press(control) {
  if (control.form?.id === "several") reveal(control.form);
  if (control.matches("[type=checkbox]") && !control.form) return;
  reveal(control);
  control.matches("input:not([type=checkbox])") ? control.focus() : control.click();
}

function leave() {
  const row = currentRow();
  closePanels();
  document.getElementById("select")?.removeAttribute("open");
  (row ?? main).focus({ preventScroll: true });
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if ((event.ctrlKey || event.metaKey) && ["s", "Enter"].includes(key) && target.form?.matches(".editor")) {
    event.preventDefault();
    return target.form.requestSubmit();
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (key === "Escape") return leave();
  if (key === "ArrowDown" && target.id === "q") return rows()[0]?.focus();
  if (target.matches("input:not([type=checkbox]), textarea, select")) return;
  const step = { j: 1, k: -1 }[key];
  if (step) return rows()[Math.max(0, rows().indexOf(currentRow()) + step)]?.focus();
  if (event.repeat) return; // A key held down must not settle one entry after another.
  const control = controlFor(key === "Enter" && target === currentRow() ? "o" : key);
  if (control) event.preventDefault(), press(control);
  else if (key === "u") undo();
});
