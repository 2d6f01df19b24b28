// Talking to `logitreport serve`. A failure is thrown as an error that carries the `problem` to show.

import { declared } from "./state.js";

const failure = (problem, status) => Object.assign(new Error(problem.message), { problem, status });

export async function ask(path, body) {
  const json = body !== undefined && !(body instanceof Blob);
  const request = body === undefined ? {} : { method: "POST", body: json ? JSON.stringify(body) : body };
  const response = await fetch(path, { ...request, headers: json ? { "Content-Type": "application/json" } : {} }).catch(
    () => {
      throw failure({ message: "logitreport does not answer. Start it again with: logitreport serve" });
    },
  );
  if (response.ok) return response;
  throw failure(await response.json(), response.status);
}

export const askJson = async (path, body) => (await ask(path, body)).json();

// A browser reads a chosen file only when it is sent, and fails if it has changed since. So the page keeps a copy.
export async function copyOf(file) {
  if (file.size > declared.limit)
    throw failure({
      message: `The file is over the page's limit of ${declared.limit / 1e6} MB. Save only the columns that you need.`,
    });
  try {
    return new File([await file.arrayBuffer()], file.name);
  } catch {
    throw failure({
      message: `${file.name} cannot be read. It may have been changed or moved, or be a folder. Choose it again.`,
    });
  }
}

export const post = (path, file) => ask(`${path}?name=${encodeURIComponent(file.name)}`, file);

const copies = new WeakMap();

export async function upload(file) {
  const copy = file === "example" ? file : await copyOf(file);
  const sent = await (await (copy === "example" ? ask("/example", {}) : post("/data", copy))).json();
  const held = { ...sent, id: sent.key };
  copies.set(held, copy);
  return held;
}

// The server lets old uploads go, to stay within its memory.
export async function withFiles(files, work) {
  try {
    return await work();
  } catch (error) {
    if (error.status !== 410 || !files.some((own) => copies.has(own))) throw error;
    for (const own of files.filter((each) => copies.has(each))) own.key = (await upload(copies.get(own))).key;
    return work();
  }
}

export async function save(response, name) {
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
