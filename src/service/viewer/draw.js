// The shapes and labels that maps are made of. Positions are in pixels unless a camera is given.

import { PAPER } from "./palette.js";

export const FONT = "12px system-ui, sans-serif";
const LONGEST_LABEL = 32;
const LABEL_HEIGHT = 16;
/** Once this many labels and marks hold space, the map is full. */
const MOST_TAKEN = 400;

/** @param {Pen} pen @param {string} color @param {number} width @param {number[]} dashes */
function stroke(pen, color, width, dashes) {
  Object.assign(pen, { strokeStyle: color, lineWidth: width });
  pen.setLineDash(dashes);
  pen.stroke();
}

/** @param {Pen} pen @param {Point[]} points @param {string} color @param {number[]} dashes */
export function line(pen, points, color, width = 1, dashes = []) {
  pen.beginPath();
  for (const { x, y } of points) pen.lineTo(x, y);
  stroke(pen, color, width, dashes);
}

/** @param {Pen} pen @param {Point} at @param {number} radius @param {string} color @param {number[]} dashes */
export function ring(pen, at, radius, color, width = 1, dashes = []) {
  pen.beginPath();
  pen.arc(at.x, at.y, radius, 0, 2 * Math.PI);
  stroke(pen, color, width, dashes);
}

/** Corners, as x and y in turn. A shape with none is round. */
const SHAPES = {
  dot: [],
  square: [-1, -1, 1, -1, 1, 1, -1, 1],
  diamond: [0, -1, 1, 0, 0, 1, -1, 0],
  triangle: [0, -1, 1, 0.8, -1, 0.8],
};

/**
 * @param {Pen} pen
 * @param {keyof typeof SHAPES} name
 * @param {Point} at
 * @param {number} radius
 * @param {string} color
 * @param {number} width
 */
export function outline(pen, name, at, radius, color, width) {
  const corners = SHAPES[name];
  pen.beginPath();
  if (!corners.length) pen.arc(at.x, at.y, radius, 0, 2 * Math.PI);
  for (let i = 0; i < corners.length; i += 2) pen.lineTo(at.x + corners[i] * radius, at.y + corners[i + 1] * radius);
  pen.closePath();
  stroke(pen, color, width, []);
}

/**
 * A filled shape with a dark edge.
 * @param {Pen} pen
 * @param {keyof typeof SHAPES} name
 * @param {Point} at
 * @param {number} radius
 * @param {string} color
 */
export function shape(pen, name, at, radius, color) {
  outline(pen, name, at, radius, PAPER, 2);
  pen.fillStyle = color;
  pen.fill();
}

/** @param {Pen} pen @param {string} words @param {Point} at @param {string} color @param {CanvasTextAlign} align */
export function text(pen, words, at, color, align = "center") {
  Object.assign(pen, { fillStyle: color, textAlign: align, textBaseline: "middle" });
  pen.fillText(words, at.x, at.y);
}

/** A dark ground for text. @param {Pen} pen @param {Box} box */
export function plate(pen, { x, y, width, height }) {
  pen.fillStyle = `${PAPER}d8`;
  pen.beginPath();
  pen.roundRect(x, y, width, height, 3);
  pen.fill();
}

/**
 * Lays a picture on the map, at `cell` tiles a pixel. Only the visible part is drawn: at single tiles, the whole would
 * be larger than a canvas can address.
 * @param {Pen} pen
 * @param {import("./camera.js").Camera} camera
 * @param {CanvasImageSource} picture
 * @param {Box} box
 */
export function grid(pen, camera, picture, box, cell = 1) {
  const part = camera.visiblePart(box, cell);
  if (!part) return;
  const [at, size] = [camera.toScreen({ x: part.x * cell, y: part.y * cell }), camera.scale * cell];
  pen.imageSmoothingEnabled = size < 2;
  pen.drawImage(
    picture,
    part.x - box.x,
    part.y - box.y,
    part.width,
    part.height,
    at.x,
    at.y,
    part.width * size,
    part.height * size,
  );
}

/** One frame's labels, which keep out of each other's way. */
export class Labels {
  /** @type {Box[]} */
  #taken = [];

  /** @param {Pen} pen */
  constructor(pen) {
    this.pen = pen;
  }

  /** Keeps labels off a mark. @param {Point} at @param {number} radius */
  reserve({ x, y }, radius) {
    if (this.#taken.length < MOST_TAKEN / 2)
      this.#taken.push({ x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius });
  }

  /**
   * Writes below, above or beside a mark, if there is room.
   * @param {string} name
   * @param {Point} at
   * @param {number} radius
   * @param {string} color
   */
  add(name, at, radius, color) {
    if (this.#taken.length >= MOST_TAKEN) return;
    const words = name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name;
    const [width, height] = [this.pen.measureText(words).width + 8, LABEL_HEIGHT];
    const [across, down] = [radius + 3 + width / 2, radius + 3 + height / 2];
    const box = [
      [0, down],
      [0, -down],
      [across, 0],
      [-across, 0],
    ]
      .map(([x, y]) => ({ x: at.x + x - width / 2, y: at.y + y - height / 2, width, height }))
      .find((place) => !this.#taken.some((other) => overlap(place, other)));
    if (!box) return;
    this.#taken.push(box);
    plate(this.pen, box);
    text(this.pen, words, { x: box.x + width / 2, y: box.y + height / 2 + 0.5 }, color);
  }
}

/** @param {Box} a @param {Box} b */
function overlap(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}
