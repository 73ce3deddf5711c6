// Runs a sweep, follows its progress, and shows its result.

import { get, Refusal, send } from "./api.js";
import { ChanceMap } from "./chance.js";
import { differences } from "./changes.js";
import { byId, field, setChoices } from "./dom.js";
import { counted, dotted, grouped } from "./format.js";
import { report } from "./notice.js";
import { describeReport } from "./sweep-report.js";
import { on, pause } from "./tasks.js";

const POLL_MS = 200;

/** @param {Sweep} job */
const isActive = (job) => job.state === "queued" || job.state === "running";

/** @param {Sweep} job @param {Sweep} [ahead] */
function stateOf({ state, done, seeds, material }, ahead) {
  const words = {
    queued: ahead ? `Waiting for the sweep of ${ahead.material} in zone ${ahead.zone}` : "Waiting for its turn",
    running: `${grouped(done)} of ${counted(seeds, "seed")}`,
    done: `${counted(seeds, "seed")} of ${material}`,
    cancelled: "Cancelled",
    failed: "Failed",
  };
  return words[state];
}

/**
 * @param {import("./ore.js").Ore} ore
 * @param {ReturnType<typeof import("./preview.js").openPreview>} preview
 * @param {Visit} visit
 */
export function openSweep(ore, preview, { link, signal }) {
  const layers = ore.zone.layers.filter((layer) => layer.settings);
  /** @type {Sweep | null} */
  let job = null;
  let busy = false;
  const pathOf = (/** @type {string | number} */ id) => `/sweeps/${encodeURIComponent(id)}`;

  const openJobs = async () => /** @type {Sweep[]} */ (await get("/sweeps", signal)).filter(isActive);

  /** @param {Sweep | null} latest @param {Sweep} [ahead] the job that it waits for */
  function show(latest, ahead) {
    job = latest;
    const hidden = !job || !isActive(job);
    Object.assign(byId("sweep-progress"), { hidden, max: job?.seeds ?? 1, value: job?.done ?? 0 });
    byId("sweep-cancel").hidden = hidden;
    byId("sweep-run").ariaDisabled = String(!hidden);
    byId("sweep-state").textContent = job && stateOf(job, ahead);
    byId("sweep-error").textContent = job?.error ?? "";
    byId("chance-control").hidden = true;
    byId("report").replaceChildren();
    ore.chance = null;
    ore.changed();
  }

  /** @param {Sweep} latest @param {boolean} isNew whether it was started here */
  async function follow(latest, isNew) {
    if (latest.zone !== ore.zone.id) throw new Error("That sweep is of another zone.");
    show(latest);
    while (isActive(latest)) {
      await pause(POLL_MS);
      try {
        latest = await get(pathOf(latest.id), signal);
        show(latest, latest.state === "queued" ? (await openJobs()).at(0) : undefined);
      } catch (error) {
        // The job goes on through an overload, and must stay within reach of Cancel.
        if (!(error instanceof Refusal && [429, 503].includes(error.status))) throw error;
        report(error, "sweep-error");
      }
    }
    const { material, report: swept } = latest;
    const layer = layers.find((it) => it.material === material);
    if (!swept || !layer) return;
    const label = dotted(stateOf(latest), ...differences(layer, swept).map((change) => change.join("=")));
    ore.chance = new ChanceMap(await get(`${pathOf(latest.id)}/chance`, signal), material, label);
    byId("sweep-state").textContent = label;
    // Other materials' nodes would only clutter the chance map. A link has made its own choice.
    if (isNew) ore.hidden = new Set(layers.filter((it) => it !== layer).map((it) => it.materialtype));
    field("sweep-material").value = material;
    field("chance-opacity").value = `${ore.chance.opacity}`;
    byId("chance-control").hidden = false;
    byId("report").replaceChildren(...describeReport(swept, (seed) => preview.showSwept(seed, layer, swept)));
    ore.changed();
  }

  /** @param {() => Promise<Sweep>} begin @param {boolean} isNew */
  async function run(begin, isNew) {
    if (busy) return;
    busy = true;
    try {
      await follow(await begin(), isNew);
    } catch (error) {
      if (!signal.aborted) show(null);
      report(error, byId("tab-sweep").hidden ? undefined : "sweep-error");
    }
    busy = false;
  }

  function start() {
    const body = {
      zone: ore.zone.id,
      material: field("sweep-material").value,
      seeds: field("sweep-seeds").valueAsNumber,
      set: preview.set(),
    };
    return run(() => send("POST", "/sweeps", body, signal), true);
  }

  /** A job goes on when its zone is left, and must come back within reach of Cancel. */
  async function rejoin() {
    const open = (await openJobs()).find(({ zone }) => zone === ore.zone.id);
    if (open) await run(async () => open, false);
  }

  function fade() {
    if (ore.chance) ore.chance.opacity = field("chance-opacity").valueAsNumber;
    ore.changed();
  }

  on("sweep-form", "submit", start, signal);
  on("sweep-cancel", "click", () => job && send("DELETE", pathOf(job.id)), signal);
  on("chance-opacity", "input", fade, signal);
  setChoices(
    "sweep-material",
    layers.map(({ material }) => [material, material]),
  );
  field("sweep-fields").disabled = !layers.length;
  show(null);
  const linked = link.get("sweep");
  if (linked) run(() => get(pathOf(linked), signal), false);
  else rejoin().catch(report);
  return { address: () => ({ sweep: job?.id }) };
}
