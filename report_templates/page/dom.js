// Views describe elements with `h`, and `patch` makes the page match. Elements are kept, so focus and carets stay.
// Whatever comes from the data is set as text, never as HTML.

const drawn = new WeakMap();
const LIVE = ["value", "checked", "open"]; // the user changes these too, so they are compared with the element's own

export const h = (tag, properties, ...children) => ({ tag, properties: properties ?? {}, children });

// A child without a key or an id is known by its place. One that is absent holds its place.
function* flattened(children, path = "") {
  for (const [at, child] of children.entries()) {
    if (Array.isArray(child)) yield* flattened(child, `${path}${at}.`);
    else if (child?.tag)
      yield { ...child, key: `${child.tag}#${child.properties.key ?? child.properties.id ?? path + at}` };
    else if (child) yield { text: String(child), key: path + at };
  }
}

export function patch(parent, children) {
  const old = new Map([...parent.childNodes].map((node) => [drawn.get(node)?.key, node]));
  const wanted = [...flattened(children)].map((view) => {
    const node = old.get(view.key) ?? (view.tag ? document.createElement(view.tag) : new Text());
    old.delete(view.key);
    return [node, view];
  });
  const kept = new Set(wanted.map(([node]) => node));
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  let next = parent.firstChild;
  for (const [node, view] of wanted) {
    update(node, view);
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function update(node, view) {
  const before = drawn.get(node)?.properties ?? {};
  drawn.set(node, view);
  if (!view.tag) {
    if (node.data !== view.text) node.data = view.text;
    return;
  }
  patch(node, view.children);
  for (const name of Object.keys({ ...before, ...view.properties })) {
    const value = view.properties[name];
    if (name.startsWith("on") || LIVE.includes(name)) {
      if (node[name] !== value) node[name] = value;
    } else if (name !== "key" && value !== before[name]) {
      if ([undefined, null, false].includes(value)) node.removeAttribute(name);
      else node.setAttribute(name, value === true ? "" : value);
    }
  }
}

export function goTo(id, block = "center") {
  const element = document.getElementById(id);
  const control = element?.matches("fieldset, div") ? element.querySelector("select, input, button") : element;
  control?.focus({ preventScroll: true });
  element?.scrollIntoView({ block });
}
