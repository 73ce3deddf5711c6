// Previews: the zone as another seed or other settings would grow it.

import { send } from "./api.js";
import { COLUMNS, differences, parseChanges, valueOf } from "./changes.js";
import { byId, field, make, setChoices } from "./dom.js";
import { counted, dotted } from "./format.js";
import { attempt, report } from "./notice.js";
import { on, oneAtATime } from "./tasks.js";

const SEEDS = 2n ** 64n;

/** @param {string} text */
function parseSeed(text) {
  if (/^\d+$/.test(text) && BigInt(text) < SEEDS) return BigInt(text);
  throw new Error(`The seed is "${text}"; expected a whole number from 0 to ${SEEDS - 1n}.`);
}

/** @param {import("./ore.js").Ore} ore @param {Visit} visit */
export function openPreview(ore, { world, link, signal }) {
  const layers = ore.zone.layers.filter((layer) => layer.settings);
  const storedSeed = world.seed;
  /** The seed as typed, or null while it is the world's. */
  let seed = link.get("seed");
  /** @type {Map<string, string>} */
  const changes = attempt(() => parseChanges(ore.zone, link.get("set") ?? "")) ?? new Map();
  const set = () => [...changes].map(([key, value]) => `${key}=${value}`);
  const isWanted = () => seed !== null || changes.size > 0;

  const layerOf = (/** @type {string} */ number) => layers.find(({ materialtype }) => `${materialtype}` === number);
  const keyOf = (/** @type {string} */ column) => `${field("preview-material").value}.${column}`;
  /** @param {Setting | "keepout"} column */
  function storedValue(column) {
    const layer = layerOf(field("preview-material").value);
    return `${(layer && valueOf(layer, column)) ?? ""}`;
  }

  const grow = oneAtATime(async () => {
    let findings = [];
    if (isWanted()) {
      const [asked, used] = [new Map(changes), parseSeed(seed ?? storedSeed)];
      const answer = await send("POST", `${ore.path}/preview`, { seed: used, set: set() }, signal);
      if (!isWanted()) return;
      findings = answer.findings;
      ore.showPreview(
        answer.nodes,
        dotted(`Preview of seed ${used}`, asked.size && counted(asked.size, "change")),
        asked,
      );
    }
    byId("findings").replaceChildren(...findings.map((/** @type {string} */ finding) => make("li", {}, finding)));
    byId("preview-error").textContent = "";
  });

  function update() {
    for (const column of COLUMNS) field(column).classList.toggle("changed", changes.has(keyOf(column)));
    field("seed").classList.toggle("changed", seed !== null);
    byId("changes").replaceChildren(...[...changes].map(chip));
    if (!isWanted() && ore.preview) ore.endPreview();
    grow().catch(showRefusal);
  }

  /** @param {unknown} error */
  function showRefusal(error) {
    if (signal.aborted) return;
    // The last preview that worked is not what the form now says.
    ore.endPreview();
    byId("findings").replaceChildren();
    // A link may ask for a preview while its tab is closed.
    report(error, byId("tab-preview").hidden ? undefined : "preview-error");
  }

  function fillForm() {
    field("seed").value = seed ?? storedSeed;
    for (const column of COLUMNS) field(column).value = changes.get(keyOf(column)) ?? storedValue(column);
    update();
  }

  /** @param {[string, string]} change */
  function chip([key, value]) {
    const [material, column] = key.split(".");
    const onclick = () => {
      changes.delete(key);
      fillForm();
    };
    return make(
      "button",
      { title: "Undo this change", onclick },
      `${layerOf(material)?.material ?? material}.${column}=${value} ×`,
    );
  }

  /** @param {string | bigint} next */
  function showSeed(next) {
    seed = `${next}`;
    fillForm();
  }

  const stepSeed = (/** @type {bigint} */ step) => showSeed((parseSeed(seed ?? storedSeed) + step + SEEDS) % SEEDS);
  on("seed-previous", "click", () => stepSeed(-1n), signal);
  on("seed-next", "click", () => stepSeed(1n), signal);
  on("seed-random", "click", () => showSeed(`${Math.floor(Math.random() * 1e6)}`), signal);
  on("preview-material", "change", fillForm, signal);

  function readSeed() {
    seed = field("seed").value.trim() || null;
    update();
  }
  on("seed", "input", readSeed, signal);

  for (const column of COLUMNS) {
    const read = () => {
      const { value } = field(column);
      if (value === "" || Number(value) === Number(storedValue(column))) changes.delete(keyOf(column));
      else changes.set(keyOf(column), `${Number(value)}`);
      ore.hidden.delete(Number(field("preview-material").value));
      update();
    };
    on(column, "input", read, signal);
  }

  function end() {
    seed = null;
    changes.clear();
    fillForm();
  }
  on("preview-end", "click", end, signal);

  ore.watch(() => {
    byId("previewing").hidden = !ore.preview;
    byId("previewing-text").textContent = ore.preview?.label ?? "";
  });
  setChoices(
    "preview-material",
    layers.map((layer) => [layer.materialtype, layer.material]),
  );
  field("preview-form").disabled = !layers.length;
  fillForm();

  /** Shows a seed with the settings that a sweep used. @param {string} next @param {Layer} layer @param {Report} swept */
  function showSwept(next, layer, swept) {
    for (const column of COLUMNS) changes.delete(`${layer.materialtype}.${column}`);
    for (const [column, value] of differences(layer, swept)) changes.set(`${layer.materialtype}.${column}`, value);
    showSeed(next);
  }
  return { set, showSwept, address: () => ({ seed, set: set().join() }) };
}
