// The line that says what was just done. It is at the top, since people work down a list.
import { element, withCode } from "./dom.js";

const SHOWN_MS = 12000;
const notice = document.getElementById("notice");
let timer;

function hideLater() {
  clearTimeout(timer);
  timer = setTimeout(() => (notice.matches(":hover, :focus-within") ? hideLater() : notice.replaceChildren()), SHOWN_MS);
}

// `undo`, if given, is called by a button beside the text.
export function tell(text, undo) {
  notice.replaceChildren(element("span", {}, ...withCode(text)));
  if (undo) notice.append(element("button", { onclick: (event) => event.detail > 1 || undo() }, "Undo"));
  hideLater();
}

hideLater();
