// Builds elements. A string only ever becomes a text node or an attribute's value.

/** Spells out characters that are invisible, or that reverse the text around them. */
export function printable(text) {
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, c => "\\u" + c.codePointAt(0).toString(16).padStart(4, "0"));
}

/** h("a.class", {href}, children…). The attributes are optional; null, false and "" children are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element[name] = value;
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value === true ? "" : printable(String(value)));
  }
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false && child !== "") {
      element.append(child instanceof Node ? child : printable(String(child)));
    }
  }
  return element;
}

export function svg(tag, attributes, children = []) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  children.forEach(child => element.append(child));
  return element;
}

/** Makes the parent's children like these, and keeps the nodes that stay, with their focus and selection. */
export function patch(parent, children) {
  const fresh = [...h("div", children).childNodes];
  const old = new Map(identities([...parent.childNodes]));
  const next = identities(fresh).map(([identity, node]) => {
    const kept = old.get(identity);
    old.delete(identity);
    return kept ? update(kept, node) : node;
  });
  old.forEach(node => node.remove());
  let place = parent.firstChild;
  for (const node of next) {
    if (node === place) place = place.nextSibling;
    else parent.insertBefore(node, place);
  }
}

function identities(nodes) {
  const seen = new Map();
  return nodes.map(node => {
    const name = node.nodeName + " " + (node.dataset?.key ?? "");
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return [name + " " + seen.get(name), node];
  });
}

function update(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  for (const handler of ["onclick", "onsubmit", "oninput"]) old[handler] = fresh[handler];
  if (old.firstChild || fresh.firstChild) patch(old, [...fresh.childNodes]);
  return old;
}
