// Opens a zone: loads it, starts its panels, and gives the stage its scene.

import { getImage } from "./api.js";
import { distance, frameOf } from "./camera.js";
import { layersNamed } from "./changes.js";
import { byId } from "./dom.js";
import { openEvents } from "./events.js";
import { counted, dotted, grouped } from "./format.js";
import { numbers } from "./link.js";
import { openMaterials } from "./materials.js";
import { openMining } from "./mining.js";
import { chooseNode, openNodeList } from "./node-list.js";
import { attempt } from "./notice.js";
import { amountAt, holds, Ore } from "./ore.js";
import { openPreview } from "./preview.js";
import { openSweep } from "./sweep.js";
import { openTabs } from "./tabs.js";
import { poll } from "./tasks.js";
import { openTileCard } from "./tile-card.js";
import { drawZone } from "./zone-map.js";

/** Ordinary mining publishes no event, so the nodes are polled. */
const POLL_MS = 1000;
/** Below this many pixels a tile, a click cannot mean one tile, so it means the node that it is near. */
const AIMABLE_PIXELS = 2;

/** @param {Point} point */
const tileOf = ({ x, y }) => ({ x: Math.floor(x), y: Math.floor(y) });

/** @param {Zone} zone @param {Visit} visit @returns {Promise<Scene>} */
export async function openZone(zone, visit) {
  const { stage, world, link, signal } = visit;
  const ore = new Ore(zone, signal);
  const [terrain] = await Promise.all([getImage(`${ore.path}/terrain.png`, signal), ore.refresh()]);
  signal.throwIfAborted();
  signal.addEventListener("abort", () => terrain.close());

  const unwanted = (link.get("hide") ?? "").split(",").filter(Boolean);
  const hidden = unwanted.flatMap((name) => attempt(() => layersNamed(zone, name)) ?? []);
  ore.hidden = new Set(hidden.map((layer) => layer.materialtype));
  const tile = numbers(link, "tile", 2);
  if (tile) ore.pick(tileOf({ x: tile[0], y: tile[1] }));
  byId("zone-facts").textContent = dotted(
    `${zone.width} × ${zone.height}`,
    zone.terrain !== "layers" && "stand-in terrain",
  );
  const tab = openTabs("zone-tab", visit);
  openMaterials(ore);
  openNodeList(ore, stage);
  openTileCard(ore, world);
  openMining(ore, world);
  openEvents(ore, visit);
  const preview = openPreview(ore, visit);
  const sweep = openSweep(ore, preview, visit);
  ore.watch(() => stage.changed());
  if (world.live) poll(ore.refresh, POLL_MS, signal);

  return {
    home: frameOf(ore.bounds, 1.02),
    leastSpan: 4,
    step: 1,
    caption: () =>
      dotted(
        `${zone.name} (zone ${zone.id})`,
        ore.preview?.label ?? (world.imported ? "imported ore" : `seed ${world.seed}`),
        ore.chance && `chance over ${ore.chance.label}`,
      ),
    draw: (pen, camera) => drawZone(pen, camera, ore, terrain),
    length: (tiles) => counted(tiles, "tile"),
    snap: (point) => frameOf({ ...tileOf(point), width: 1, height: 1 }, 1),
    describe(point) {
      const at = tileOf(point);
      if (!holds(ore.bounds, at)) return "";
      const amounts = ore.at(at).map((node) => `${node.material} ${grouped(amountAt(node, at))}`);
      return dotted(`${at.x}, ${at.y}`, ...amounts, ore.chance?.describe(at));
    },
    pick(point) {
      const { scale } = stage.camera;
      if (point && scale < AIMABLE_PIXELS && !ore.at(tileOf(point)).length) {
        const gap = (/** @type {OreNode} */ node) => distance(point, frameOf(node, 1));
        const near = ore.shown.filter(
          (node) => node.layer.settings && gap(node) < Math.hypot(node.width, node.height) / 2 + 4 / scale,
        );
        if (near.length) return chooseNode(ore, near.sort((a, b) => gap(a) - gap(b))[0]);
      }
      ore.pick(point && tileOf(point));
    },
    address: () => ({
      zone: zone.id,
      tab: tab(),
      hide: [...ore.hidden].join(),
      tile: ore.tile && `${ore.tile.x},${ore.tile.y}`,
      ...preview.address(),
      ...sweep.address(),
    }),
  };
}
