// Search as you type. The results have an address of their own, so Back returns to them.
import { root } from "./dom.js";
import { load } from "./view.js";

const TYPING_MS = 120;
const field = document.getElementById("q");
const isSearch = () => location.pathname === `${root}/search`;
let timer, shown = location.pathname;

function show() {
  shown = location.pathname;
  load().catch(console.debug); // The watch tells of a server that is gone.
}

function search() {
  const address = `${root}/search?typing=1&q=${encodeURIComponent(field.value)}`;
  if (!field.value.trim() && (history.state?.typed || !isSearch())) return isSearch() && history.back();
  isSearch() ? history.replaceState(history.state, "", address) : history.pushState({ typed: true }, "", address);
  show();
}

field.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(search, TYPING_MS);
});
field.form.addEventListener("submit", () => clearTimeout(timer));

window.addEventListener("popstate", () => {
  if (location.pathname === shown) return; // Only the fragment has changed.
  field.value = isSearch() ? new URLSearchParams(location.search).get("q") : "";
  show();
});

if (field.value !== field.defaultValue) search(); // Typed before this ran.
