// A drafted message goes to the clipboard or the mail program as the owner has reworded it.
import { keep } from "./drafts.js";
import { tell } from "./notice.js";

document.addEventListener("click", ({ target }) => {
  const form = target.closest("[data-mailto], [data-copy]")?.closest("form");
  if (!form) return;
  const { value } = form.elements.text;
  keep(form, { listed: false });
  if (target.matches("a")) {
    const body = encodeURIComponent(value.toWellFormed().replaceAll("\n", "\r\n"));
    target.href = `${target.href.split("&body=")[0]}&body=${body}`;
  } else {
    navigator.clipboard.writeText(value).then(() => tell("Copied."), () => tell("The browser refused. Select the text and copy it."));
  }
});
