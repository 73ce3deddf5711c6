// Finding and making elements. Strings always become text nodes, so a name from a user can never become markup.

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found;
}

/** An input, a select, or anything else with a `value` or `disabled`. @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id */
export const dialog = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} text */
export const faint = (text) => make("span", { className: "faint" }, text);

/** @param {string} color */
export function swatch(color) {
  const element = make("span", { className: "swatch" });
  element.style.background = color;
  return element;
}

/**
 * Leaves equal text alone, which keeps a selection and spares a screen reader.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {string} id @param {[value: string | number, label: string][]} choices */
export function setChoices(id, choices) {
  byId(id).replaceChildren(...choices.map(([value, label]) => new Option(label, String(value))));
}

const LOG_LINES = 200;

/** Puts a line at the top of a log. @param {string} id @param {string} time @param {(Node | string)[]} line */
export function log(id, time, ...line) {
  const list = byId(id);
  list.prepend(make("li", {}, faint(time), ...line));
  list.children[LOG_LINES]?.remove();
}
