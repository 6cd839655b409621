// Follows the brain, and says so when it no longer can.
import { isSending } from "./buttons.js";
import { element, main, root, withCode } from "./dom.js";
import { load } from "./view.js";

const POLL_MS = 2000, PATIENCE_MS = 20000;
const IDLE_MS = 3000, RESTING_MS = 60000; // No row moves while a hand is on its way to one.
const STOPPED = "OpenBrain is not answering. Start it again with `openbrain web`.";
const REVOKED = "This page’s link was revoked. Run `openbrain web`, and open the new one.";
const banner = document.getElementById("connection");
let touched = 0, heard = new Date(), trouble = "";

function isAtRest() {
  const field = document.activeElement;
  const typing = main.contains(field) && field.matches("input:not([type=checkbox]), textarea, select") && field.value;
  const open = main.matches(".still") || main.querySelector(".panel");
  // A pointer that rests on a settled row would find the next row's tick beneath it.
  const resting = matchMedia("(hover: hover)").matches && main.querySelector("[data-settled]:hover");
  if (isSending()) touched = Date.now();
  return !(typing || open || String(getSelection())) && Date.now() - touched > (resting ? RESTING_MS : IDLE_MS);
}

function report(cause) {
  if (!cause) heard = new Date();
  if (cause === trouble) return;
  trouble = cause;
  const since = ` What you see is from ${heard.toLocaleTimeString([], { timeStyle: "short" })}. Anything you type is kept.`;
  banner.replaceChildren(...(cause ? [element("p", {}, ...withCode(cause), since)] : []));
}

async function check() {
  const known = document.documentElement.dataset.version;
  if (!known || document.hidden) return;
  const response = await fetch(`${root}/api/version`, { signal: AbortSignal.timeout(PATIENCE_MS) });
  const { version, error, remedy } = await response.json();
  report(response.status === 401 ? REVOKED : error ? `${error} ${remedy}` : "");
  const stale = version !== document.documentElement.dataset.version || main.querySelector("[data-settled]");
  if (response.ok && stale && isAtRest()) await load({ wanted: isAtRest });
}

const poll = () => check().catch(() => report(STOPPED)).finally(() => setTimeout(poll, POLL_MS));
setTimeout(poll, POLL_MS);
for (const kind of ["pointermove", "pointerdown", "keydown", "wheel", "touchmove"]) {
  document.addEventListener(kind, () => (touched = Date.now()), { passive: true });
}
