// Measuring: a line between two picked points, and the scale bar.

import { distance } from "./camera.js";
import { byId } from "./dom.js";
import { Labels, line, plate, shape, text } from "./draw.js";
import { roundStep } from "./format.js";
import { INK, PAPER, WARNING } from "./palette.js";

export class Ruler {
  /** Two points, or none. @type {Point[]} */
  ends = [];
  #measuring = false;

  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {Scene} scene */
  reading(scene) {
    return this.ends.length ? scene.length(distance(this.ends[0], this.ends[1])) : "";
  }

  toggle() {
    const { stage } = this;
    const { scene } = stage;
    if (this.#measuring || this.ends.length || !scene) {
      this.ends = [];
      return stage.take(null);
    }
    let finished = false;
    const stretch = (/** @type {Point} */ point) => {
      if (this.ends.length) this.ends[1] = scene.snap(point);
    };
    stage.take({
      hint: "Pick two points to measure",
      aim: stretch,
      use: (point) => {
        finished = this.ends.length > 0;
        if (!finished) this.ends = [scene.snap(point)];
        stretch(point);
        if (finished) stage.take(null);
      },
      end: () => {
        this.#measuring = false;
        if (!finished) this.ends = [];
      },
    });
    this.#measuring = true;
  }

  /** @param {Pen} pen @param {Scene} scene */
  draw(pen, scene) {
    const { camera } = this.stage;
    byId("measure").ariaPressed = String(this.#measuring || this.ends.length > 0);

    const length = roundStep(130 / camera.scale);
    const [words, pixels, y] = [scene.length(length), length * camera.scale, camera.height - 16];
    plate(pen, { x: 10, y: y - 22, width: Math.max(pixels, pen.measureText(words).width) + 16, height: 29 });
    line(
      pen,
      [
        { x: 18, y: y - 4 },
        { x: 18, y },
        { x: 18 + pixels, y },
        { x: 18 + pixels, y: y - 4 },
      ],
      INK,
    );
    text(pen, words, { x: 18, y: y - 12 }, INK, "left");

    if (!this.ends.length) return;
    const [from, to] = this.ends.map((end) => camera.toScreen(end));
    line(pen, [from, to], PAPER, 4);
    line(pen, [from, to], WARNING, 2);
    for (const end of [from, to]) shape(pen, "dot", end, 4, WARNING);
    new Labels(pen).add(this.reading(scene), { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 }, 4, WARNING);
  }
}
