// Sends the forms in the order of their clicks. A settled row stays where it is for a moment,
// so that a second click cannot land on the row below.
import { all, currentRow, element, root, rows, withCode } from "./dom.js";
import { sending } from "./drafts.js";
import { tell } from "./notice.js";
import { closePanels } from "./panel.js";
import { cancelLoad, load } from "./view.js";

const UNREACHABLE = "OpenBrain cannot be reached, so that was not saved. Run `openbrain web`, then try again.";
const unsent = [];
const undoable = [];
let queue = Promise.resolve();
let pending = 0;

export const isSending = () => pending > 0;

function inTurn(step) {
  pending += 1;
  cancelLoad();
  queue = queue.then(step).catch(reportError).finally(() => (pending -= 1));
}

// Resolves to the server's reply, which has an `error` if it failed.
async function post({ action, body }) {
  try {
    const keepalive = String(body).length < 4000; // A browser allows only small ones to outlive the page.
    const response = await fetch(action, { method: "POST", body, keepalive, headers: { Accept: "application/json" } });
    if (response.status === 401) return { error: "This page’s link was revoked, so that was not saved." };
    return await response.json().catch(() => ({ error: `That was not saved: ${response.statusText}.` }));
  } catch {
    return { error: UNREACHABLE };
  }
}

const causeOf = (reply) => `${reply.error} ${reply.remedy ?? ""}`.trim();
const refresh = () => load({ wanted: () => pending <= 1 }).catch(console.debug); // The watch tells of a server that is gone.

export function undo() {
  inTurn(async () => {
    const target = undoable.pop();
    if (!target) return tell("There is nothing of yours to undo on this page.");
    const reply = await post({ action: `${root}/undo`, body: new URLSearchParams({ target }) });
    await refresh();
    tell(reply.error ? causeOf(reply) : reply.said);
  });
}

function rowsSettledBy(form, button, body) {
  if (!button?.dataset.settles) return [];
  const ids = body.getAll("ids");
  return ids.length ? all("li[data-entry]").filter((row) => ids.includes(row.dataset.entry)) : [form.closest("li")].filter(Boolean);
}

function mark(row, said) {
  said ? (row.dataset.settled = said) : delete row.dataset.settled;
  for (const control of all("form, .pick", row)) control.inert = Boolean(said);
  for (const box of all("[type=checkbox]", row)) box.checked &&= !said;
}

// A key moves on to the next row. A click does not, since nothing would show where the focus is.
function moveOn(row, byKey) {
  const next = rows().slice(rows().indexOf(row)).find((each) => !each.dataset.settled);
  ((byKey && next) || row).focus({ preventScroll: !byKey });
}

function submit(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  // "Confirm all" leaves out a row that was given another answer a moment ago.
  const answered = all("[data-settled]").map((row) => row.dataset.entry);
  const ids = body.getAll("ids").filter((id) => !answered.includes(id));
  body.delete("ids");
  for (const id of ids) body.append("ids", id);
  const request = { action: button?.getAttribute("formaction") ?? form.getAttribute("action"), body };
  const settled = rowsSettledBy(form, button, body);
  const ended = sending(form);
  const [focused, byKey] = [currentRow(), document.activeElement.matches(":focus-visible")];
  for (const row of settled) mark(row, button.dataset.settles);
  if (settled.includes(focused)) moveOn(focused, byKey);
  if (!form.matches(".add")) form.ariaBusy = "true";
  form.querySelector(".problem")?.remove();
  unsent.push(request);
  inTurn(async () => {
    if (!unsent.includes(request)) return;
    unsent.shift();
    const reply = await post(request);
    ended(!reply.error);
    if (reply.error) return refuse(form, settled, causeOf(reply));
    if (reply.go) return location.assign(reply.go);
    if (reply.undo) undoable.push(reply.undo);
    if (!settled.length) await refresh();
    form.ariaBusy = null;
    if (form.closest("li")?.querySelector(".panel")) closePanels();
    if (form.id === "several") form.closest("details").open = false;
    tell(reply.said, reply.undo && undo);
  });
}

// A form that holds typing shows the cause beside it, for as long as it takes to put it right.
function refuse(form, settled, cause) {
  for (const row of settled) mark(row, "");
  form.ariaBusy = null;
  if (!(form.dataset.keep && form.isConnected)) return tell(cause);
  form.prepend(element("p", { className: "problem", role: "alert" }, "Not saved. ", ...withCode(cause.replace(/, so that was not saved/, ""))));
  form.firstChild.scrollIntoView({ block: "nearest" });
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (!form.ariaBusy) submit(form, event.submitter);
});

// The second half of a double click may find another button under the pointer.
document.addEventListener("click", (event) => event.detail > 1 && event.target.closest("form button") && event.preventDefault());

window.addEventListener("pagehide", () => unsent.splice(0).forEach(post));
window.addEventListener("pageshow", (event) => event.persisted && location.reload()); // A form may be left busy.
