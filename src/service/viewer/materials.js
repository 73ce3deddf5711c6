// The legend, whose entries switch materials on and off.

import { byId, faint, make, setText } from "./dom.js";
import { counted, dotted, short } from "./format.js";
import { on } from "./tasks.js";

/** @param {import("./ore.js").Ore} ore */
export function openMaterials(ore) {
  const { layers } = ore.zone;
  const hide = (/** @type {(layer: Layer, place: number) => boolean} */ rule) => {
    ore.hidden = new Set(layers.filter(rule).map((layer) => layer.materialtype));
    ore.changed();
  };
  const boxes = layers.map(() => make("input", { type: "checkbox" }));
  const entries = layers.map((layer, place) => {
    const [box, sums] = [boxes[place], faint("")];
    box.style.accentColor = layer.color;
    box.onchange = () => hide((_, other) => !boxes[other].checked);
    ore.watch(() => {
      const nodes = ore.nodes.filter((node) => node.layer === layer);
      const total = nodes.reduce((sum, node) => sum + node.total, 0);
      box.checked = !ore.hidden.has(layer.materialtype);
      setText(sums, dotted(counted(nodes.length, "node"), short(total)));
    });
    const title = dotted(layer.material, layer.liquid && "liquid", "double-click to show it alone");
    const entry = make("label", { title }, box, make("span", {}, layer.material), sums);
    entry.ondblclick = () => hide((other) => other !== layer);
    return entry;
  });
  byId("materials").replaceChildren(...(entries.length ? entries : [faint("This zone has no ore.")]));
  on("materials-all", "click", () => hide(() => false), ore.signal);
  on("materials-none", "click", () => hide(() => true), ore.signal);
}
