// Numbers and lists as people type them.

export const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

// 0,5 is a half. 1,000 could be either, so it stays as it is and is refused.
export function number(text) {
  const own = text.trim().replace("−", "-");
  return /^-?\d*,\d+$/.test(own) && !/^-?[1-9]\d{0,2},\d{3}$/.test(own) ? own.replace(",", ".") : own;
}

// Semicolons part the values if there are any; otherwise commas do, and spaces between numbers.
export function values(text = "") {
  const parts = text.split(text.includes(";") ? ";" : ",").map((part) => part.trim());
  const spaced = (part) =>
    part.split(/\s+/).every((word) => NUMBER.test(number(word))) ? part.split(/\s+/).map(number) : [part];
  return parts.filter(Boolean).flatMap(spaced);
}

export const valuesText = (list) => list.join("; ") + (list.length === 1 && list[0].includes(",") ? ";" : "");

export function listed(words, most = 6) {
  const rest = words.length > most ? ` and ${words.length - most} more` : "";
  return words.slice(0, most).join(", ") + rest;
}
