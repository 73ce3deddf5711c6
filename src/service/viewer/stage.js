// The canvas: it shows one scene through the camera, draws only when something changed, and holds the tool in use.

import { Camera } from "./camera.js";
import { byId, setText } from "./dom.js";
import { FONT, line } from "./draw.js";
import { INK, PAPER, SPACE } from "./palette.js";
import { Ruler } from "./ruler.js";

export class Stage {
  canvas = /** @type {HTMLCanvasElement} */ (byId("map"));
  camera = new Camera();
  ruler = new Ruler(this);
  /** @type {Scene | null} */
  scene = null;
  /** @type {Tool | null} */
  tool = null;
  /** The pixel under the mouse. @type {Point | null} */
  pointer = null;
  /** Whether the keyboard is aiming, with a cross in the middle. */
  keyboard = false;
  #pen = /** @type {Pen} */ (this.canvas.getContext("2d", { alpha: false }));
  #frame = 0;
  #drawnAt = 0;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    new ResizeObserver(() => {
      Object.assign(this.camera, { width: this.canvas.clientWidth, height: this.canvas.clientHeight });
      this.changed();
    }).observe(this.canvas);
  }

  /** @param {Scene | null} scene @param {Frame} [frame] */
  show(scene, frame) {
    this.take(null);
    this.scene = scene;
    this.ruler.ends = [];
    if (!scene) return;
    this.camera.limits = scene;
    this.camera.aim(frame ?? scene.home);
    this.camera.arrive();
  }

  /** @param {Frame} frame */
  flyTo(frame) {
    this.camera.aim(frame);
    this.changed();
  }

  /** @param {number} factor */
  zoom(factor, pixel = this.camera.middle) {
    this.camera.zoom(factor, pixel);
    this.changed();
  }

  fit() {
    if (this.scene) this.flyTo(this.scene.home);
  }

  /** Takes up a tool, or puts it down. @param {Tool | null} tool */
  take(tool) {
    this.tool?.end?.();
    this.tool = tool;
    this.canvas.classList.toggle("aiming", tool !== null);
    Object.assign(byId("hint"), { hidden: !tool, textContent: tool ? `${tool.hint}. Esc cancels.` : "" });
    if (tool) this.canvas.focus();
    this.changed();
  }

  /** @param {Point} point */
  pick(point) {
    if (this.tool) this.tool.use(point);
    else this.scene?.pick(point);
    this.changed();
  }

  /** Undoes one thing: the tool, the measurement or the choice. */
  escape() {
    if (this.tool) this.take(null);
    else if (this.ruler.ends.length) this.ruler.toggle();
    else this.scene?.pick(null);
  }

  changed() {
    this.#onChange();
    if (this.#frame) return;
    this.#drawnAt = performance.now();
    this.#frame = requestAnimationFrame(() => this.#drawFrame());
  }

  /** The map as it is saved, without the keyboard's cross. Returns whether it is animating. @param {Pen} pen */
  paint(pen) {
    Object.assign(pen, { fillStyle: SPACE, font: FONT });
    pen.fillRect(0, 0, this.camera.width, this.camera.height);
    if (!this.scene) return false;
    const animating = this.scene.draw(pen, this.camera);
    this.ruler.draw(pen, this.scene);
    return animating;
  }

  #drawFrame() {
    const { camera, canvas, scene } = this;
    const [pen, now] = [this.#pen, performance.now()];
    this.#frame = 0;
    const gliding = camera.glide(Math.max(now - this.#drawnAt, 8));
    this.#drawnAt = now;

    const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);

    const aimed = this.keyboard ? camera.goal : this.pointer && camera.toMap(this.pointer);
    if (aimed) this.tool?.aim?.(aimed);
    const animating = this.paint(pen);
    if (this.keyboard) drawCross(pen, camera.middle);
    const measured = scene && this.ruler.reading(scene);
    setText(
      byId("readout"),
      [measured && `Distance: ${measured}`, aimed && scene?.describe(aimed)].filter(Boolean).join(" | "),
    );
    canvas.ariaBusy = String(gliding || !scene);
    if (gliding || animating) this.#frame = requestAnimationFrame(() => this.#drawFrame());
  }
}

/** @param {Pen} pen @param {Point} middle */
function drawCross(pen, { x, y }) {
  for (const [right, down] of [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ]) {
    const arm = [5, 15].map((reach) => ({ x: x + right * reach, y: y + down * reach }));
    line(pen, arm, PAPER, 4);
    line(pen, arm, INK, 2);
  }
}
