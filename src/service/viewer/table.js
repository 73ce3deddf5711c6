// A sortable list. Rows are updated in place, so that the focus and the scroll position outlast live changes.

import { clamp } from "./camera.js";
import { byId, make, setText, swatch } from "./dom.js";
import { grouped, short } from "./format.js";

/** More rows than this slow the page; sorting brings the others up. */
const MOST_ROWS = 500;
const COLLATOR = new Intl.Collator("en", { numeric: true });

/** @typedef {{ key: string, color: string, cells: (string | number)[] }} Row */

/** @param {string | number} a @param {string | number} b */
const compare = (a, b) => (typeof a === "number" && typeof b === "number" ? a - b : COLLATOR.compare(`${a}`, `${b}`));

export class Table {
  /** @type {Row[]} */
  #rows = [];
  /** @type {Map<string, HTMLTableRowElement>} */
  #lines = new Map();
  /** @type {string | undefined} */
  #chosen;
  #order = { column: -1, sign: 1 };
  #body = make("tbody");
  #caption = make("caption");
  #heads;
  #empty;
  #choose;

  /**
   * @param {string} id
   * @param {string[]} titles
   * @param {string} empty what it says without rows
   * @param {(key: string) => void} choose
   */
  constructor(id, titles, empty, choose) {
    this.#empty = empty;
    this.#choose = choose;
    this.#heads = titles.map((title, column) =>
      make("th", { scope: "col" }, make("button", { onclick: () => this.#sort(column) }, title)),
    );
    this.#body.onkeydown = (event) => this.#step(event);
    byId(id).replaceChildren(this.#caption, make("thead", {}, make("tr", {}, ...this.#heads)), this.#body);
  }

  /** @param {Row[]} rows @param {string} [chosen] */
  show(rows, chosen) {
    this.#rows = rows;
    this.#chosen = chosen;
    const { column, sign } = this.#order;
    const sorted = column < 0 ? rows : [...rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column]));
    const lines = new Map(sorted.slice(0, MOST_ROWS).map((row) => [row.key, this.#line(row)]));
    const focused = document.activeElement;
    for (const [key, line] of this.#lines) if (!lines.has(key)) line.remove();
    this.#lines = lines;

    // The list is one stop of the Tab key.
    const stop = lines.get(chosen ?? "") ?? lines.values().next().value;
    [...lines].forEach(([key, line], place) => {
      if (this.#body.children[place] !== line) this.#body.insertBefore(line, this.#body.children[place] ?? null);
      line.ariaCurrent = String(key === chosen);
      buttonOf(line).tabIndex = line === stop ? 0 : -1;
    });
    if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
    setText(this.#caption, rows.length ? `The first ${MOST_ROWS} of ${grouped(rows.length)}` : this.#empty);
    this.#caption.hidden = rows.length > 0 && rows.length <= MOST_ROWS;
  }

  /** @param {Row} row */
  #line({ key, color, cells }) {
    const line =
      this.#lines.get(key) ??
      make(
        "tr",
        { onclick: () => this.#choose(key) },
        make("td", {}, make("button", {}, swatch(color), make("span"))),
        ...cells.slice(1).map(() => make("td")),
      );
    const [mark, name] = buttonOf(line).querySelectorAll("span");
    mark.style.background = color;
    cells.forEach((cell, column) => {
      const isNumber = typeof cell === "number";
      setText(column ? line.cells[column] : name, isNumber ? (cell < 1e4 ? grouped(cell) : short(cell)) : cell);
      line.cells[column].title = isNumber ? grouped(cell) : cell;
    });
    return line;
  }

  /** @param {number} column */
  #sort(column) {
    const largestFirst = typeof this.#rows[0]?.cells[column] === "number";
    const sign = this.#order.column === column ? -this.#order.sign : largestFirst ? -1 : 1;
    this.#order = { column, sign };
    this.#heads.forEach(
      (head, place) => (head.ariaSort = place !== column ? null : sign > 0 ? "ascending" : "descending"),
    );
    this.show(this.#rows, this.#chosen);
  }

  /** @param {KeyboardEvent} event */
  #step(event) {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity }[event.key];
    if (!step) return;
    event.preventDefault();
    const lines = [...this.#lines.values()];
    const from = lines.findIndex((line) => line.contains(document.activeElement));
    const button = buttonOf(lines[clamp(from + step, 0, lines.length - 1)]);
    button.focus();
    button.click();
  }
}

/** @param {HTMLTableRowElement} line */
const buttonOf = (line) => /** @type {HTMLButtonElement} */ (line.querySelector("button"));
