// What is known of the open zone: its stored nodes, a preview in their place, and what the user has chosen.

import { get, Refusal } from "./api.js";
import { oneAtATime } from "./tasks.js";

/** When more than this share of the nodes have changed, one request for all is cheaper. */
const MOST_FETCHED_SINGLY = 1 / 8;

/** @param {Box} box @param {Point} tile */
export const holds = (box, { x, y }) => x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;

/** @param {OreNode} node @param {Point} tile */
export const amountAt = (node, tile) =>
  holds(node, tile) ? node.amounts[(tile.y - node.y) * node.width + tile.x - node.x] : 0;

/** @param {OreNode} node @param {number} index into its amounts */
export const tileAt = (node, index) => ({
  x: node.x + (index % node.width),
  y: node.y + Math.floor(index / node.width),
});

/** Gravel has no ID. @param {NodeSummary} node */
const storedKey = (node) => `${node.id ?? node.material}`;

export class Ore {
  /** @type {OreNode[]} */
  stored = [];
  /** @type {{ nodes: OreNode[], label: string, changes: Map<string, string> } | null} */
  preview = null;
  /** The numbers of the materials that are switched off. @type {Set<number>} */
  hidden = new Set();
  /** @type {Point | null} */
  tile = null;
  /** The key of the node that was chosen from the list. @type {string | null} */
  preferred = null;
  /** @type {import("./chance.js").ChanceMap | null} */
  chance = null;
  /** @type {(() => void)[]} */
  #watchers = [];

  /** @param {Zone} zone @param {AbortSignal} signal */
  constructor(zone, signal) {
    this.zone = zone;
    this.signal = signal;
    this.path = `/zones/${zone.id}`;
    this.bounds = { x: 0, y: 0, width: zone.width, height: zone.height };
  }

  /** Calls `watcher` now and after every change. @param {() => void} watcher */
  watch(watcher) {
    this.#watchers.push(watcher);
    watcher();
  }

  changed() {
    if (!this.signal.aborted) for (const watcher of this.#watchers) watcher();
  }

  get nodes() {
    return this.preview?.nodes ?? this.stored;
  }

  get shown() {
    return this.nodes.filter((node) => !this.hidden.has(node.materialtype));
  }

  /** The shown nodes with ore on a tile. @param {Point} tile */
  at(tile) {
    return this.shown.filter((node) => amountAt(node, tile) > 0);
  }

  /** The chosen node first, even once its tile is mined bare, and then the tile's others. */
  get picked() {
    const chosen = this.shown.filter((node) => node.key === this.preferred);
    return [...new Set([...chosen, ...(this.tile ? this.at(this.tile) : [])])];
  }

  /** @param {Point | null} tile @param {OreNode} [node] */
  pick(tile, node) {
    this.tile = tile && holds(this.bounds, tile) ? tile : null;
    this.preferred = (node ?? (this.tile && this.at(this.tile)[0]))?.key ?? null;
    this.changed();
  }

  /** @param {Layer} layer */
  keepOut(layer) {
    return Number(this.preview?.changes.get(`${layer.materialtype}.keepout`) ?? layer.keepout);
  }

  /** @param {NodeAnswer[]} answers @param {string} label @param {Map<string, string>} changes */
  showPreview(answers, label, changes) {
    const adopt = this.#adopter(answers);
    const grown = answers.map((node, place) => adopt(node, `preview-${place}`));
    const gravel = this.stored.filter((node) => !node.layer.settings);
    this.preview = { nodes: [...gravel, ...grown], label, changes };
    this.pick(this.tile);
  }

  endPreview() {
    this.preview = null;
    this.pick(this.tile);
  }

  /** Brings the stored nodes up to date, fetching the amounts of only those that changed. */
  refresh = oneAtATime(async () => {
    const known = new Map(this.stored.map((node) => [node.key, node]));
    const isStale = (/** @type {NodeSummary} */ node) => known.get(storedKey(node))?.total !== node.total;
    /** @type {NodeSummary[]} */
    const list = known.size ? await get(`${this.path}/nodes`, this.signal) : [];
    const stale = list.filter(isStale);
    if (known.size && !stale.length && list.length === known.size) return;

    const fetchAll =
      !known.size || stale.length > list.length * MOST_FETCHED_SINGLY || stale.some((node) => node.id === null);
    /** @type {(NodeAnswer | undefined)[]} */
    const answers = await (fetchAll
      ? get(`${this.path}/nodes?amounts=true`, this.signal)
      : Promise.all(list.map((node) => (isStale(node) ? this.#fetchNode(node) : known.get(storedKey(node))))));
    const nodes = answers.filter((node) => node !== undefined);
    const adopt = this.#adopter(nodes);
    this.stored = nodes.map((node) => {
      const before = known.get(storedKey(node));
      if (!before) return adopt(node, storedKey(node));
      return isStale(node) ? { ...before, ...node, minedAt: performance.now() } : before;
    });
    this.changed();
  });

  /** @param {NodeSummary} node @returns {Promise<NodeAnswer | undefined>} */
  #fetchNode(node) {
    return get(`${this.path}/nodes/${node.id}`, this.signal).catch((error) => {
      // It may have been mined out since it was listed.
      if (!(error instanceof Refusal && error.status === 404)) throw error;
    });
  }

  /** Returns a function that readies one of these nodes for drawing. @param {NodeSummary[]} all */
  #adopter(all) {
    const looks = new Map(
      this.zone.layers.map((layer) => {
        // The median, because one node trapped in a pocket is so rich that it would leave the rest dark.
        const peaks = all.filter((node) => node.materialtype === layer.materialtype).map((node) => node.richest);
        return [layer.materialtype, { layer, bright: Float64Array.from(peaks).sort()[peaks.length >> 1] || 1 }];
      }),
    );
    return (/** @type {NodeAnswer} */ node, /** @type {string} */ key) =>
      /** @type {OreNode} */ ({ ...node, ...looks.get(node.materialtype), key, firstTotal: node.total });
  }
}
