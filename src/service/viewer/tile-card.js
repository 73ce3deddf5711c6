// The picked tile's exact amounts, and the nodes that they belong to.

import { byId, faint, make, setText, swatch } from "./dom.js";
import { counted, dotted, grouped } from "./format.js";
import { amountAt } from "./ore.js";

const SHORT = { enclosed: "trapped in a pocket", stamp_limit: "ran out of stamps" };

/** @param {OreNode} node @param {Point} tile */
function entry(node, tile) {
  const mined = node.firstTotal - node.total;
  const facts = dotted(
    node.id !== null && `Node ${node.id}`,
    `${counted(node.total, "unit")} on ${counted(node.tiles, "tile")}`,
    node.short && SHORT[node.short],
    mined > 0 && `${grouped(mined)} mined while you watched`,
  );
  const amount = make("b", {}, counted(amountAt(node, tile), "unit"));
  return make("div", {}, make("p", {}, amount, swatch(node.layer.color), node.material), faint(facts));
}

/** @param {import("./ore.js").Ore} ore @param {World} world */
export function openTileCard(ore, world) {
  ore.watch(() => {
    const { tile, picked } = ore;
    setText(byId("tile-title"), tile ? `Tile ${tile.x}, ${tile.y}` : "Tile");
    setText(byId("tile-remark"), tile && ore.preview ? "in the preview" : "");
    const advice = `Pick a tile on the map, or a node in the list, to read its exact amounts${world.live ? " and mine it" : ""}.`;
    const entries = tile ? picked.map((node) => entry(node, tile)) : [];
    byId("tile-ore").replaceChildren(
      ...(entries.length ? entries : [faint(tile ? "No ore of the shown materials." : advice)]),
    );
  });
}
