// Mining from the page: one drill cycle, or a whole node at a pace that can be watched.

import { send } from "./api.js";
import { clamp, distance } from "./camera.js";
import { byId, field, setText } from "./dom.js";
import { counted } from "./format.js";
import { notify } from "./notice.js";
import { tileAt } from "./ore.js";
import { on, pause } from "./tasks.js";

/** A node is mined out in about this many rounds. */
const ROUNDS = 30;
const ROUND_MS = 150;
const MOST_DRILLS = 10_000;
const MAX_MODIFIER = 1e9;

/** @param {import("./ore.js").Ore} ore @param {World} world */
export function openMining(ore, world) {
  const { signal } = ore;
  /** The run that is mining out a node. @type {object | null} */
  let current = null;

  /** Returns the units mined. @param {OreNode} node @param {Point[]} tiles @param {number} modifier */
  async function drill(node, tiles, modifier) {
    const cycles = tiles.map(({ x, y }) => ({ material: node.material, x, y, modifier, enabler: true }));
    /** @type {Extraction[]} */
    const answers = await send("POST", `${ore.path}/extract/batch`, cycles, signal);
    await ore.refresh();
    return answers.reduce((sum, { amount }) => sum + amount, 0);
  }

  /** Works outward from a tile. @param {OreNode} first @param {Point} from @param {object} run */
  async function mineOut(first, from, run) {
    const drills = first.layer.liquid ? 1 : Math.min(Math.ceil(first.tiles / ROUNDS), MOST_DRILLS);
    // A solid's drill stops at its tile, but a liquid's draws on the whole node: a plain cycle shows how much.
    let modifier = first.layer.liquid ? 1 : MAX_MODIFIER;
    while (current === run) {
      const node = ore.stored.find(({ key }) => key === first.key);
      if (!node) return notify(`Node ${first.id} is mined out.`);
      const tiles = node.amounts.flatMap((amount, index) => (amount > 0 ? [tileAt(node, index)] : []));
      tiles.sort((a, b) => distance(a, from) - distance(b, from));
      const mined = await drill(node, tiles.slice(0, drills), modifier);
      if (!mined) return notify("The drills find no more ore.");
      if (node.layer.liquid) modifier = clamp((modifier * first.total) / ROUNDS / mined, 1, MAX_MODIFIER);
      await pause(ROUND_MS);
    }
  }

  async function toggleMining() {
    const {
      tile,
      picked: [node],
    } = ore;
    if (current) current = null;
    else if (
      tile &&
      node &&
      confirm(`Mine all ${counted(node.total, "unit")} of this node? They leave the live world for good.`)
    ) {
      const run = (current = {});
      ore.changed();
      await mineOut(node, tile, run).finally(() => {
        if (current === run) current = null;
        ore.changed();
      });
    }
    ore.changed();
  }

  async function drillOnce() {
    const {
      tile,
      picked: [node],
    } = ore;
    if (!tile || !node) return;
    const mined = await drill(node, [tile], 1);
    notify(mined ? `Mined ${counted(mined, "unit")} of ${node.material}.` : "The drill found no ore on this tile.");
  }

  on("drill", "click", drillOnce, signal);
  on("drain", "click", toggleMining, signal);
  ore.watch(() => {
    const node = ore.preview ? undefined : ore.picked[0];
    byId("drills").hidden = !world.live || !(node || current);
    field("drill").disabled = !node;
    // Gravel never runs out.
    byId("drain").hidden = !current && !node?.layer.settings;
    setText(byId("drain"), current ? "Stop mining" : "Mine out the node");
  });
}
