// Draws a zone: terrain, the chance map, keep-out circles, ore, landmarks and the picked tile.

import { frameOf } from "./camera.js";
import { FONT, grid, Labels, outline, ring, shape, text } from "./draw.js";
import { grouped, short } from "./format.js";
import { amountAt } from "./ore.js";
import { ACCENT, INK, oreRamp, paintGrid, PAPER } from "./palette.js";

/** @typedef {import("./camera.js").Camera} Camera @typedef {import("./ore.js").Ore} Ore */

// From these sizes of a tile, in pixels, there are grid lines, rounded amounts and exact amounts.
const GRID_PIXELS = 14;
const ROUNDED_PIXELS = 38;
const EXACT_PIXELS = 68;
/** A node that looks larger than this needs no ring to be found. */
const LARGEST_RING = 90;
const RIPPLE_MS = 900;

/** A mined node is a new object, so it gets a new picture. @type {WeakMap<OreNode, OffscreenCanvas>} */
const pictures = new WeakMap();

/** @param {OreNode} node */
function pictureOf(node) {
  let picture = pictures.get(node);
  if (!picture) {
    const ramp = oreRamp(node.layer.color);
    pictures.set(node, (picture = paintGrid(node.amounts, node.width, (amount) => ramp(amount / node.bright))));
  }
  return picture;
}

/**
 * Returns whether it is animating.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Ore} ore
 * @param {ImageBitmap} terrain
 */
export function drawZone(pen, camera, ore, terrain) {
  const { shown, picked } = ore;
  grid(pen, camera, terrain, ore.bounds);
  ore.chance?.draw(pen, camera);
  drawKeepOut(pen, camera, ore);
  // The chosen node goes last, over any that it overlaps.
  const stacked = [...shown.filter((node) => node !== picked[0]), ...picked.slice(0, 1)];
  for (const node of stacked) grid(pen, camera, pictureOf(node), node);
  if (camera.scale >= GRID_PIXELS) drawTiles(pen, camera, ore, stacked);
  const labels = new Labels(pen);
  for (const landmark of ore.zone.landmarks) {
    const at = camera.toScreen(landmark);
    shape(pen, landmark.kind === "base" ? "square" : "diamond", at, landmark.kind === "base" ? 5 : 6, INK);
    if (landmark.kind === "base") shape(pen, "square", at, 1.5, PAPER);
    labels.reserve(at, 5);
  }
  const animating = drawPointers(labels, camera, stacked, picked[0]);
  // From afar, the chosen node's ring says enough, and the tile's mark would hide its ore.
  if (ore.tile && (camera.scale >= 2 || !picked[0]?.layer.settings)) {
    const [at, half] = [camera.toScreen({ x: ore.tile.x + 0.5, y: ore.tile.y + 0.5 }), Math.max(camera.scale / 2, 3)];
    outline(pen, "square", at, half, PAPER, 4);
    outline(pen, "square", at, half, ACCENT, 2);
  }
  ore.chance?.drawLegend(pen, camera);
  return animating;
}

/** @param {Pen} pen @param {Camera} camera @param {Ore} ore */
function drawKeepOut(pen, camera, ore) {
  for (const layer of ore.zone.layers) {
    const radius = ore.keepOut(layer) * camera.scale;
    if (!(radius > 0) || ore.hidden.has(layer.materialtype)) continue;
    // Dashes cost by the length of the whole circle, on the screen or not.
    const dashes = radius < 3000 ? [4, 4] : [];
    for (const at of ore.zone.landmarks.map((landmark) => camera.toScreen(landmark))) {
      if (camera.shows(at, radius)) ring(pen, at, radius, `${layer.color}a0`, 1, dashes);
    }
  }
}

/** @param {Pen} pen @param {Camera} camera @param {Ore} ore @param {OreNode[]} stacked */
function drawTiles(pen, camera, ore, stacked) {
  const part = camera.visiblePart(ore.bounds);
  if (!part) return;
  const [from, size] = [camera.toScreen(part), camera.scale];
  pen.fillStyle = "#00000030";
  for (let column = 0; column <= part.width; column++)
    pen.fillRect(Math.round(from.x + column * size), from.y, 1, part.height * size);
  for (let row = 0; row <= part.height; row++)
    pen.fillRect(from.x, Math.round(from.y + row * size), part.width * size, 1);
  if (size < ROUNDED_PIXELS) return;

  const topFirst = stacked.filter((node) => camera.visiblePart(node)).reverse();
  pen.font = FONT.replace("12px", size < EXACT_PIXELS ? "10px" : "11px");
  for (let y = part.y; y < part.y + part.height; y++) {
    for (let x = part.x; x < part.x + part.width; x++) {
      const node = topFirst.find((candidate) => amountAt(candidate, { x, y }) > 0);
      if (!node) continue;
      const amount = amountAt(node, { x, y });
      const [red, green, blue] = oreRamp(node.layer.color)(amount / node.bright);
      const color = 0.3 * red + 0.6 * green + 0.1 * blue > 125 ? PAPER : INK;
      text(pen, (size < EXACT_PIXELS ? short : grouped)(amount), camera.toScreen({ x: x + 0.5, y: y + 0.5 }), color);
    }
  }
  pen.font = FONT;
}

/**
 * A ring and a name for each small node, and a ripple around those just mined.
 * @param {Labels} labels
 * @param {Camera} camera
 * @param {OreNode[]} stacked
 * @param {OreNode | undefined} chosen
 */
function drawPointers(labels, camera, stacked, chosen) {
  const { pen } = labels;
  const pointers = stacked
    .filter((node) => node.layer.settings)
    .map((node) => ({
      node,
      at: camera.toScreen(frameOf(node, 1)),
      radius: (Math.hypot(node.width, node.height) / 2) * camera.scale + 3,
    }))
    .filter(({ at, radius }) => radius < LARGEST_RING && camera.shows(at, radius));
  let animating = false;
  for (const { node, at, radius } of pointers) {
    ring(pen, at, radius, node.layer.color, 1.3);
    labels.reserve(at, radius * 0.8);
    if (node === chosen) ring(pen, at, radius + 3, ACCENT, 2.5);
    const age = (performance.now() - (node.minedAt ?? -Infinity)) / RIPPLE_MS;
    if (age >= 1) continue;
    pen.globalAlpha = 1 - age;
    ring(pen, at, radius + 18 * age, node.layer.color, 2);
    pen.globalAlpha = 1;
    animating = true;
  }
  // On a small map, names would hide the ore that they name.
  const roomy = camera.width * camera.height > pointers.length * 5000;
  for (const { node, at, radius } of pointers.reverse()) {
    if (roomy || node === chosen) labels.add(node.material, at, radius, node.layer.color);
  }
  return animating;
}
