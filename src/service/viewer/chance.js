// A sweep's chance map, laid over the terrain.

import { grid, plate, text } from "./draw.js";
import { percent } from "./format.js";
import { chanceRamp, INK, paintGrid } from "./palette.js";

const LEGEND_WIDTH = 150;
const LEGEND = paintGrid(
  Array.from({ length: LEGEND_WIDTH }, (_, x) => x + 1),
  LEGEND_WIDTH,
  (x) => chanceRamp(x / LEGEND_WIDTH),
);

export class ChanceMap {
  opacity = 0.8;

  /** @param {ChanceGrid} bins @param {string} material @param {string} label what was swept */
  constructor(bins, material, label) {
    this.label = label;
    this.bins = bins;
    this.material = material;
    // The ramp ends at the 99th percentile, so that a few pockets do not leave the rest in one colour.
    const chances = Float64Array.from(bins.values.filter((chance) => chance > 0)).sort();
    const top = (this.top = chances[Math.floor(chances.length * 0.99)] ?? 1);
    this.picture = paintGrid(bins.values, bins.columns, (chance) => chanceRamp(chance / top));
  }

  /** @param {Point} tile */
  describe({ x, y }) {
    const { values, columns, bin_tiles: side } = this.bins;
    return `chance of ${this.material} ${percent(values[Math.floor(y / side) * columns + Math.floor(x / side)])}`;
  }

  /** @param {Pen} pen @param {import("./camera.js").Camera} camera */
  draw(pen, camera) {
    pen.globalAlpha = this.opacity;
    grid(
      pen,
      camera,
      this.picture,
      { x: 0, y: 0, width: this.bins.columns, height: this.bins.rows },
      this.bins.bin_tiles,
    );
    pen.globalAlpha = 1;
  }

  /** @param {Pen} pen @param {import("./camera.js").Camera} camera */
  drawLegend(pen, camera) {
    if (!this.opacity) return;
    const [x, y] = [18, camera.height - 98];
    plate(pen, { x: x - 8, y, width: LEGEND_WIDTH + 16, height: 54 });
    text(pen, "Chance of ore on a tile", { x, y: y + 12 }, INK, "left");
    pen.drawImage(LEGEND, x, y + 23, LEGEND_WIDTH, 9);
    text(pen, "0", { x, y: y + 43 }, INK, "left");
    text(pen, `≥ ${percent(this.top)}`, { x: x + LEGEND_WIDTH, y: y + 43 }, INK, "right");
  }
}
