// Loading a scenario and advancing its time.

import { request, send } from "./api.js";
import { byId, field, log } from "./dom.js";
import { day } from "./format.js";
import { on, pause, visible } from "./tasks.js";

const PLAY_SECONDS = 6 * 3600;
const PLAY_MS = 120;

/** @param {import("./system.js").System} system @param {Visit} visit @param {() => Promise<void>} onLoaded */
export function openScenario(system, { world, signal }, onLoaded) {
  /** @type {object | null} */
  let playing = null;

  /** @param {number} seconds */
  async function advance(seconds) {
    const { events } = await send("POST", "/logistics/advance", { seconds }, signal);
    for (const { time, message } of events) log("log", day(time), message);
    await system.refresh();
  }

  /** @param {object | null} run */
  function setPlaying(run) {
    playing = run;
    byId("play").ariaPressed = String(run !== null);
  }

  async function togglePlay() {
    if (playing) return setPlaying(null);
    const run = {};
    setPlaying(run);
    try {
      while (playing === run) {
        await Promise.all([advance(PLAY_SECONDS), pause(PLAY_MS)]);
        await visible();
      }
    } finally {
      if (playing === run) setPlaying(null);
    }
  }

  async function load() {
    const input = field("scenario-file");
    const body = await input.files?.[0]?.text();
    // Choosing the same file again, once it is mended, must count as a change.
    input.value = "";
    if (body === undefined || !confirm("Replace the scenario, with all its packets and waypoints?")) return;
    await request("/logistics/scenario", { method: "PUT", headers: { "Content-Type": "application/toml" }, body });
    byId("log").replaceChildren();
    await onLoaded();
  }

  /** @param {MouseEvent} event */
  function step({ target }) {
    const seconds = target instanceof HTMLElement && target.dataset.seconds;
    return seconds && advance(Number(seconds));
  }

  setPlaying(null);
  field("time-controls").disabled = !world.live;
  on("time-controls", "click", step, signal);
  on("play", "click", togglePlay, signal);
  on("scenario-open", "click", () => byId("scenario-file").click(), signal);
  on("scenario-file", "change", load, signal);
}
