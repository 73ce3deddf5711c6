// Changed settings, as values by `MATERIALTYPE.COLUMN`.

/** @type {(Setting | "keepout")[]} */
export const COLUMNS = ["maxnodes", "maxtilespernode", "totalamountpernode", "minthreshold", "keepout"];

/** @param {{ settings: Record<Setting, number> | null, keepout: number }} layer @param {Setting | "keepout"} column */
export const valueOf = (layer, column) => (column === "keepout" ? layer.keepout : layer.settings?.[column]);

/** @param {Zone} zone @param {string} text a name, a number or `all` */
export function layersNamed(zone, text) {
  const name = text.trim().toLowerCase();
  const found = zone.layers.filter((it) => ["all", `${it.materialtype}`, it.material.toLowerCase()].includes(name));
  if (!found.length) throw new Error(`The link names "${text}", but zone ${zone.id} has no such material.`);
  return found;
}

/** Reads a list of changes as `--set` takes them. @param {Zone} zone @param {string} list */
export function parseChanges(zone, list) {
  /** @type {Map<string, string>} */
  const changes = new Map();
  for (const text of list.split(",").filter(Boolean)) {
    const [, id, material, column, value] = text.match(/^(?:(\d+)\.)?([^.=]+)\.(\w+)=(.+)$/) ?? [];
    if (!value) throw new Error(`The link sets "${text}"; expected a change such as titan.maxnodes=16.`);
    if (id && Number(id) !== zone.id) throw new Error(`The link sets "${text}", which is for another zone.`);
    for (const layer of layersNamed(zone, material))
      changes.set(`${layer.materialtype}.${column.toLowerCase()}`, value);
  }
  return changes;
}

/** The columns in which a sweep differs from the stored layer, with their values. @param {Layer} layer @param {Report} swept */
export const differences = (layer, swept) =>
  COLUMNS.filter((column) => valueOf(swept, column) !== valueOf(layer, column)).map((column) => [
    column,
    `${valueOf(swept, column)}`,
  ]);
