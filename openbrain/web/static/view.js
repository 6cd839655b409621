// Replacing what the page shows, without taking anything from under the owner's hands.
import { all, currentRow, main, parse, rows } from "./dom.js";
import { restore } from "./drafts.js";

let turn = 0; // Only the latest request may change the page.

export const cancelLoad = () => void ++turn;

// `wanted` is asked once more when the answer is there.
export async function load({ wanted = () => true } = {}) {
  const mine = ++turn;
  const response = await fetch(location.href);
  const page = parse(await response.text());
  if (mine !== turn || !wanted() || !page.getElementById("main")) return;
  if (response.redirected) return location.replace(response.url);
  const putBack = remember();
  const fresh = page.getElementById("main");
  main.className = fresh.className;
  main.replaceChildren(...fresh.childNodes);
  document.title = page.title;
  document.documentElement.dataset.version = page.documentElement.dataset.version;
  restore();
  putBack();
}

// Note the open sections, the selection and the focus, and return what puts them back.
function remember() {
  const folds = all("details[id]").map((fold) => [fold.id, fold.open]);
  const picked = all("[type=checkbox]:checked").map((box) => box.value);
  const field = document.activeElement;
  const { name, selectionStart, selectionEnd } = field;
  const keep = field.form?.dataset.keep;
  const entry = currentRow()?.dataset.entry;
  const onwards = entry ? rows().slice(rows().indexOf(currentRow())).map((row) => row.dataset.entry) : [];
  return () => {
    for (const [id, open] of folds) document.getElementById(id)?.toggleAttribute("open", open);
    for (const box of all("[type=checkbox]")) box.checked = picked.includes(box.value);
    const form = keep && all("form[data-keep]").find((each) => each.dataset.keep === keep);
    const twin = form && (form.elements[name] ?? form.querySelector("[data-key=c]"));
    const present = new Map(rows().map((row) => [row.dataset.entry, row]));
    const row = present.get(onwards.find((each) => present.has(each))) ?? (entry && rows().at(-1));
    (twin || row || null)?.focus({ preventScroll: true });
    if (twin && selectionStart != null) twin.setSelectionRange(selectionStart, selectionEnd);
  };
}
