// The list of the shown nodes.

import { frameOf } from "./camera.js";
import { tileAt } from "./ore.js";
import { Table } from "./table.js";

/** Picks a node by its richest tile. @param {import("./ore.js").Ore} ore @param {OreNode} node */
export function chooseNode(ore, node) {
  ore.pick(tileAt(node, Math.max(0, node.amounts.indexOf(node.richest))), node);
}

/** @param {import("./stage.js").Stage} stage @param {Box} box */
export function flyToBox(stage, box) {
  const frame = frameOf(box, 1.6);
  stage.flyTo({ ...frame, span: Math.min(Math.max(frame.span, 24), stage.camera.limits.home.span) });
}

/** @param {import("./ore.js").Ore} ore @param {import("./stage.js").Stage} stage */
export function openNodeList(ore, stage) {
  const table = new Table("nodes", ["Material", "Corner", "Tiles", "Units", "Richest"], "No nodes to show.", (key) => {
    const node = ore.nodes.find((candidate) => candidate.key === key);
    if (!node) return;
    chooseNode(ore, node);
    flyToBox(stage, node);
  });
  ore.watch(() => {
    const rows = ore.shown.map((node) => ({
      key: node.key,
      color: node.layer.color,
      cells: [
        node.short ? `${node.material} ⚠` : node.material,
        `${node.x}, ${node.y}`,
        node.tiles,
        node.total,
        node.richest,
      ],
    }));
    table.show(rows, ore.picked[0]?.key);
  });
}
