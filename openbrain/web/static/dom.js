// What the other modules share.

export const { root } = document.documentElement.dataset;
export const main = document.getElementById("main");

export const all = (selector, within = main) => [...within.querySelectorAll(selector)];
export const rows = () => all("[data-entry]").filter((row) => row.checkVisibility());
export const currentRow = () => document.activeElement.closest("[data-entry]");
export const parse = (html) => new DOMParser().parseFromString(html, "text/html");

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A message of the server's, with its `commands` set as code.
export const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? element("code", {}, part) : part));

// Open the closed sections around an element.
export function reveal(inner) {
  for (let fold = inner.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}
