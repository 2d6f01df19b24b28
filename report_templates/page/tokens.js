// Just enough of the formula's language to find its columns and its top-level parts. The server has the last word.

import { column, names } from "./state.js";
import { NUMBER } from "./typed.js";

const TOKEN = /`[^`]+`|Q\("[^"]+"\)|"[^"]*"|'[^']*'|[^\s~+\-*/:^()[\],<>=!&|%`'"]+|\s+|./gs;
const WORDS = ["Inf", "TRUE", "FALSE", "True", "False", "and", "or", "not", "in"];
const tokens = (text) => text.match(TOKEN) ?? [];
const bare = (text) => tokens(text).filter((token) => token.trim());

export const same = (first, second) => bare(first).join("\n") === bare(second).join("\n");

function nameIn(token, after) {
  const quoted = /^`(.+)`$|^Q\("(.+)"\)$/s.exec(token);
  if (!quoted && (/^[\s~+\-*/:^()[\],<>=!&|%`'"]/.test(token) || NUMBER.test(token) || /^\s*(\(|=(?!=))/.test(after)))
    return null;
  const name = quoted ? (quoted[1] ?? quoted[2]) : token;
  if (column(name)) return name;
  return !quoted && WORDS.includes(name)
    ? null
    : (names().find((own) => own.toLowerCase() === name.toLowerCase()) ?? name);
}

const named = (text) =>
  tokens(text).map((token, at, all) => [token, nameIn(token, all.slice(at + 1, at + 4).join(""))]);

export const columnsIn = (text) => [
  ...new Set(
    named(text)
      .map(([, name]) => name)
      .filter(Boolean),
  ),
];

// The column that a text is, if it is no more than that.
export const columnOf = (text) => (bare(text).length === 1 ? columnsIn(text).find(column) : undefined);

export function parts(text, signs) {
  const pieces = [""];
  let depth = 0;
  for (const token of tokens(text)) {
    depth += "([".includes(token) - ")]".includes(token);
    if (!depth && token.length === 1 && signs.includes(token)) pieces.push("");
    else pieces[pieces.length - 1] += token;
  }
  return pieces.map((piece) => piece.trim());
}

// A formula with another term wherever the column stands alone, outside any function.
export function replaced(text, name, term) {
  const calls = [];
  let previous = "";
  const words = named(text).map(([token, own]) => {
    if (token === "(") calls.push(/[\w.]$/.test(previous));
    if (token === ")") calls.pop();
    previous = token.trim() || previous;
    return own === name && !calls.includes(true) ? term : token;
  });
  return words.join("");
}
