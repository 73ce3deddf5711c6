// Which part of a map is on the screen, and the glide from one view to the next.

const GLIDE_MS = 70;
const STILLNESS = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** The view that holds a box, `room` times over. @param {Box} box @param {number} room @returns {Frame} */
export function frameOf({ x, y, width, height }, room) {
  return { x: x + width / 2, y: y + height / 2, span: Math.max(width, height) * room };
}

export class Camera {
  width = 1;
  height = 1;
  /** @type {Frame} */
  now = { x: 0, y: 0, span: 1 };
  goal = this.now;
  /** @type {Pick<Scene, "home" | "leastSpan">} */
  limits = { home: this.now, leastSpan: 1 };

  get side() {
    return Math.max(1, Math.min(this.width, this.height));
  }

  /** Pixels a tile, or a km. */
  get scale() {
    return this.side / this.now.span;
  }

  get middle() {
    return { x: this.width / 2, y: this.height / 2 };
  }

  /** @param {Point} point */
  toScreen({ x, y }) {
    return { x: (x - this.now.x) * this.scale + this.width / 2, y: (y - this.now.y) * this.scale + this.height / 2 };
  }

  /** @param {Point} pixel */
  toMap({ x, y }, frame = this.now) {
    const size = frame.span / this.side;
    return { x: frame.x + (x - this.width / 2) * size, y: frame.y + (y - this.height / 2) * size };
  }

  /** Whether a pixel is within `margin` of the screen. @param {Point} pixel @param {number} margin */
  shows({ x, y }, margin) {
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }

  /** The whole cells of a box that are on the screen, if any. @param {Box} box @returns {Box | null} */
  visiblePart(box, cell = 1) {
    const [from, to] = [this.toMap({ x: 0, y: 0 }), this.toMap({ x: this.width, y: this.height })];
    const [x, y] = [Math.max(box.x, Math.floor(from.x / cell)), Math.max(box.y, Math.floor(from.y / cell))];
    const width = Math.min(box.x + box.width, Math.ceil(to.x / cell)) - x;
    const height = Math.min(box.y + box.height, Math.ceil(to.y / cell)) - y;
    return width > 0 && height > 0 ? { x, y, width, height } : null;
  }

  /** @param {number} span */
  #allowed(span) {
    return clamp(span, this.limits.leastSpan, this.limits.home.span * 4);
  }

  /** @param {Frame} frame */
  aim({ x, y, span }) {
    const { home } = this.limits;
    const near = (/** @type {number} */ value, /** @type {number} */ centre) =>
      clamp(value, centre - home.span * 2, centre + home.span * 2);
    this.goal = { x: near(x, home.x), y: near(y, home.y), span: this.#allowed(span) };
  }

  /** Keeps what is under `pixel` in its place. @param {number} factor @param {Point} pixel */
  zoom(factor, pixel) {
    const [anchor, span] = [this.toMap(pixel, this.goal), this.#allowed(this.goal.span / factor)];
    const kept = span / this.goal.span;
    this.aim({ x: anchor.x + (this.goal.x - anchor.x) * kept, y: anchor.y + (this.goal.y - anchor.y) * kept, span });
  }

  /** @param {number} right @param {number} down in pixels */
  pan(right, down) {
    this.aim({ ...this.toMap({ x: this.middle.x + right, y: this.middle.y + down }, this.goal), span: this.goal.span });
  }

  arrive() {
    this.now = this.goal;
  }

  /** Returns whether it is still on its way. @param {number} ms since the last frame */
  glide(ms) {
    const { now, goal } = this;
    // Centre and span close the same share of their gaps, which is what keeps a zoom's anchor still.
    const share = 1 - Math.exp(-ms / GLIDE_MS);
    const toward = (/** @type {keyof Frame} */ key) => now[key] + (goal[key] - now[key]) * share;
    this.now = { x: toward("x"), y: toward("y"), span: toward("span") };
    const pixelsLeft = ((distance(this.now, goal) + Math.abs(this.now.span - goal.span)) * this.side) / goal.span;
    if (pixelsLeft < 0.5 || STILLNESS.matches) this.arrive();
    return this.now !== goal;
  }
}
