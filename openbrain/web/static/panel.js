// A row's Edit link opens its controls beneath it.
import { all, parse } from "./dom.js";
import { restore } from "./drafts.js";

export function closePanels() {
  for (const panel of all(".panel")) panel.remove();
  for (const link of all("[data-panel][aria-expanded]")) link.ariaExpanded = null;
  restore();
}

async function open(link, row) {
  link.ariaExpanded = "true";
  const panel = parse(await (await fetch(`${link.href}/panel`)).text()).querySelector(".panel");
  if (!panel) return location.assign(link.href);
  if (!link.ariaExpanded || row.querySelector(".panel")) return;
  row.append(panel);
  restore();
  // On a phone the keyboard would hide the buttons.
  if (matchMedia("(hover: hover)").matches) panel.querySelector("[name=text]").focus();
  panel.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-panel]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (event.detail > 1) return;
  const wasOpen = link.ariaExpanded;
  closePanels();
  if (!wasOpen) open(link, link.closest("li")).catch(() => location.assign(link.href));
});
