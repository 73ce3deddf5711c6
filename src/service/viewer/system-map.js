// Draws a star system.

import { Labels, line, outline, ring, shape, text } from "./draw.js";
import { AU_KM, roundStep, short } from "./format.js";
import { ACCENT } from "./palette.js";

/** More courses than this could not be told apart. */
const MOST_COURSES = 400;
const RANGE_RINGS = 12;
/** @type {Record<Mark["kind"], [Parameters<typeof shape>[1], number]>} */
const LOOKS = {
  star: ["dot", 8],
  jump: ["dot", 2],
  body: ["dot", 3.5],
  colony: ["dot", 5],
  packet: ["square", 2.5],
  fleet: ["triangle", 6],
  waypoint: ["diamond", 3],
};

/** @param {Pen} pen @param {import("./camera.js").Camera} camera @param {Mark[]} marks @param {string | null} chosen */
export function drawSystem(pen, camera, marks, chosen) {
  drawRanges(pen, camera);
  for (const mark of marks.filter(({ target }) => target).slice(0, MOST_COURSES)) {
    const course = [mark, mark.target ?? mark].map((point) => camera.toScreen(point));
    line(pen, course, mark.color + (mark.key === chosen ? "" : "58"));
  }
  const visible = marks.map((mark) => ({ mark, at: camera.toScreen(mark) })).filter(({ at }) => camera.shows(at, 20));
  for (const { mark, at } of [...visible].reverse()) {
    const [name, radius] = LOOKS[mark.kind];
    shape(pen, name, at, radius, mark.color);
    // A waypoint often lies on a body, which shows through its outline.
    if (mark.kind === "waypoint") outline(pen, name, at, 10, mark.color, 1.5);
    if (mark.kind === "jump") ring(pen, at, 6, mark.color, 1.5);
    if (mark.key === chosen) ring(pen, at, 14, ACCENT, 2);
  }
  const labels = new Labels(pen);
  for (const { mark, at } of visible) if (mark.kind !== "packet") labels.reserve(at, 6);
  for (const { mark, at } of visible) {
    if (mark.kind !== "packet" || mark.key === chosen)
      labels.add(mark.name, at, mark.key === chosen ? 14 : 9, mark.color);
  }
}

/** Rings at round distances from the primary star. @param {Pen} pen @param {import("./camera.js").Camera} camera */
function drawRanges(pen, camera) {
  const [centre, step] = [camera.toScreen({ x: 0, y: 0 }), roundStep(camera.now.span / 4 / AU_KM)];
  for (let count = 1; count <= RANGE_RINGS; count++) {
    const radius = count * step * AU_KM * camera.scale;
    if (!camera.shows(centre, radius)) continue;
    ring(pen, centre, radius, "#1b212c");
    text(pen, `${short(count * step)} AU`, { x: centre.x + radius + 4, y: centre.y }, "#596273", "left");
  }
}
