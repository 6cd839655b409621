// Keeps what is typed in a `data-keep` form, in this browser, until the server has taken it.
import { all, element, reveal, root } from "./dom.js";
import { tell } from "./notice.js";

const PREFIX = `draft ${document.documentElement.dataset.brain} `;
const aside = document.getElementById("unsaved");
const unstored = new Map(); // What the browser's storage had no room for.
const underWay = new Set();

const keyOf = (form) => PREFIX + form.dataset.keep;
const fieldsOf = (form) => [...form.elements].filter((field) => field.name && field.matches("input:not([type=checkbox]), textarea, select"));
const valuesOf = (form) => Object.fromEntries(fieldsOf(form).map((field) => [field.name, field.value]));
const read = (key) => unstored.get(key) ?? JSON.parse(localStorage.getItem(key));
const isTyped = (field) => !field.matches("select") && field.value !== field.defaultValue;

function write(key, draft) {
  unstored.delete(key);
  try {
    draft ? localStorage.setItem(key, JSON.stringify(draft)) : localStorage.removeItem(key);
  } catch {
    unstored.set(key, draft);
  }
}

// A form with no label holds too little to be listed when it is out of sight.
export function keep(form, { listed = true } = {}) {
  const { label, home } = form.dataset;
  write(keyOf(form), fieldsOf(form).some(isTyped) && { values: valuesOf(form), label: listed && label, home });
}

// Call this as a form is sent, and what it returns with whether the server took it.
export function sending(form) {
  const key = keyOf(form), sent = read(key);
  if (!form.dataset.keep || !sent) return () => {};
  if (form.matches(".add")) return sendingAside(form, sent);
  return (taken) => {
    if (!taken || JSON.stringify(read(key)) !== JSON.stringify(sent)) return; // More was typed meanwhile.
    write(key, null);
    if (!form.matches(".editor")) form.reset();
  };
}

// The form is cleared for the next loop at once, and this one waits under a key of its own.
function sendingAside(form, sent) {
  const key = keyOf(form), spare = `${key} ${crypto.randomUUID()}`;
  write(spare, { ...sent, home: null });
  write(key, null);
  underWay.add(spare);
  form.reset();
  form.elements.text.focus();
  return (taken) => {
    underWay.delete(spare);
    const free = !read(key);
    if (!taken && free) write(key, sent);
    if (taken || free) write(spare, null);
    restore();
  };
}

// Hidden fields come back too: they say which version the typing started from.
export function restore() {
  const forms = all("form[data-keep]");
  for (const form of forms) {
    const values = read(keyOf(form))?.values ?? {};
    const stale = fieldsOf(form).filter((field) => field.name in values && field.value !== values[field.name]);
    for (const field of stale) field.value = values[field.name];
    if (stale.length) reveal(form);
    if (stale.length && form.querySelector("textarea")) tell("Your unsaved text is back.");
  }
  const inSight = new Set([...forms.map(keyOf), ...underWay]);
  const keys = [...new Set([...Object.keys(localStorage), ...unstored.keys()])];
  const waiting = keys.filter((key) => key.startsWith(PREFIX) && !inSight.has(key) && read(key)?.label).sort();
  aside.replaceChildren(...waiting.map(listing));
  aside.hidden = !waiting.length;
}

// The text itself is here as well, since its entry or page may have gone.
function listing(key) {
  const draft = read(key);
  const change = (to) => (write(key, to), restore());
  const discard = () => (change(null), tell("Discarded.", () => (change(draft), tell("Your unsaved text is back."))));
  const { text, title, who, due } = draft.values;
  return element(
    "div",
    {},
    element("details", {}, element("summary", {}, `Not saved yet: ${draft.label}`), element("pre", {}, [text, title, who, due].filter(Boolean).join("\n"))),
    draft.home ? element("a", { className: "button", href: root + draft.home }, "Continue") : "",
    element("button", { onclick: (event) => event.detail > 1 || discard() }, "Discard"),
  );
}

document.addEventListener("input", ({ target }) => target.form?.dataset.keep && keep(target.form));
document.addEventListener("submit", ({ target }) => target.method === "get" && target.dataset.keep && write(keyOf(target), null));
window.addEventListener("storage", restore);
window.addEventListener("beforeunload", (event) => unstored.size && event.preventDefault());
for (const form of all("form[data-keep]")) if (fieldsOf(form).some(isTyped) && !read(keyOf(form))) keep(form); // Typed before this ran.
restore();
