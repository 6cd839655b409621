// Starts the page's parts. Every link and form also works without them.
import { root } from "./dom.js";
import "./buttons.js";
import "./keys.js";
import "./letter.js";
import "./panel.js";
import "./search.js";
import "./watch.js";

const address = new URL(location);
for (const name of ["did", "undo"]) address.searchParams.delete(name);
history.replaceState(history.state, "", address);
if (root && document.documentElement.dataset.brain) localStorage.setItem("root", root);
