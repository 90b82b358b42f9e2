// Makes and finds elements. Names come from files, so strings always stay plain text.

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** An input or a menu, which have the same `value`. @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(string | Node)[]} content
 */
export function element(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

/** @type {(onclick: () => void, ...content: (string | Node)[]) => HTMLButtonElement} */
export function button(onclick, ...content) {
  return Object.assign(element("button", ...content), { onclick });
}

/** Whether keys that reach an element are typing. @param {EventTarget | null} target */
export function takesText(target) {
  return target instanceof HTMLInputElement && ["text", "search"].includes(target.type);
}

/** @param {number} color As 0xRRGGBB. */
export function css(color) {
  return `#${color.toString(16).padStart(6, "0")}`;
}
