// Starts the viewer, and opens the zone or system that the link or the menu names.

import { get } from "./api.js";
import { byId, dialog, field, make } from "./dom.js";
import { listenToKeys, listenToPointers } from "./gestures.js";
import { readLink, showLinked, writeLink } from "./link.js";
import { dismiss, notify, report } from "./notice.js";
import { savePicture } from "./picture.js";
import { Stage } from "./stage.js";
import { openSystem } from "./system-view.js";
import { on } from "./tasks.js";
import { openZone } from "./zone-view.js";

/** Browsers limit how often a page may rewrite its address. */
const LINK_MS = 350;
let linkTimer = 0;
let visit = new AbortController();

const stage = new Stage(() => {
  linkTimer ||= setTimeout(() => {
    linkTimer = 0;
    writeLink(stage);
  }, LINK_MS);
});

/** @param {string} label @param {string} key @param {Named[]} places */
function menuGroup(label, key, places) {
  const options = places.map(({ id, name }) => new Option(`${name} (${key} ${id})`, `${key}=${id}`));
  return make("optgroup", { label, hidden: !places.length }, ...options);
}

async function start() {
  /** @type {World} */
  const world = await get("/world");
  /** @type {[Zone[], Logistics]} */
  let [zones, logistics] = await Promise.all([get("/zones"), get("/logistics")]);
  Object.assign(byId("mode"), {
    hidden: false,
    className: world.live ? "badge live" : "badge",
    textContent: world.live ? "Live" : "Read-only",
    title: world.live
      ? "The clock runs, and changes are stored"
      : "Start the service with --live to mine or to change waypoints",
  });

  /** The fragment to go back to from the star systems. */
  let lastZone = "";
  const fillMenu = () =>
    byId("place").replaceChildren(
      menuGroup("Ore zones", "zone", zones),
      menuGroup("Star systems", "system", logistics.systems),
    );

  async function scenarioLoaded() {
    logistics = await get("/logistics");
    fillMenu();
    await open(new URLSearchParams(logistics.systems.length ? { system: `${logistics.systems[0].id}` } : {}));
  }

  /** @param {URLSearchParams} link */
  async function open(link) {
    visit.abort();
    const { signal } = (visit = new AbortController());
    stage.show(null);
    dismiss();
    const system = logistics.systems.find(({ id }) => `${id}` === link.get("system"));
    const named = zones.find(({ id }) => `${id}` === link.get("zone"));
    if (!system && !named && (link.has("zone") || link.has("system"))) {
      notify("The link names a zone or system that this world does not have.", true);
      link = new URLSearchParams();
    }
    const zone = named ?? zones.find(({ layers }) => layers.length) ?? zones[0];
    byId("zone-panel").hidden = byId("system-panel").hidden = byId("previewing").hidden = true;
    if (!system && !zone) return notify("This world has no zones.", true);
    field("place").value = system ? `system=${system.id}` : `zone=${zone.id}`;
    if (!system) lastZone = field("place").value;
    Object.assign(byId("switch"), {
      hidden: !logistics.systems.length,
      textContent: system ? "Ore zones" : "Star systems",
    });
    document.title = `${(system ?? zone).name} · Orefield`;

    const context = { stage, world, link, signal };
    byId("loading").hidden = false;
    const opening = system ? openSystem(system.id, logistics, context, scenarioLoaded) : openZone(zone, context);
    const scene = await opening.finally(() => (byId("loading").hidden ||= !signal.aborted));
    signal.throwIfAborted();
    byId(system ? "system-panel" : "zone-panel").hidden = false;
    showLinked(stage, scene, link);
  }

  /** @param {string} fragment */
  function go(fragment) {
    writeLink(stage);
    history.pushState(null, "", `#${fragment}`);
    return open(readLink());
  }

  fillMenu();
  on("place", "change", () => go(field("place").value));
  on("switch", "click", () => go(readLink().has("system") ? lastZone : `system=${logistics.systems[0].id}`));
  addEventListener("hashchange", ({ newURL }) => open(readLink(newURL)).catch(report));
  await open(readLink());
}

async function share() {
  writeLink(stage);
  try {
    await navigator.clipboard.writeText(location.href);
    notify("Copied a link to this view.");
  } catch {
    // Pages on plain HTTP have no clipboard, except on loopback.
    notify("The browser did not allow copying. The address bar has the link to this view.");
  }
}

listenToPointers(stage);
listenToKeys(stage);
on("zoom-in", "click", () => stage.zoom(2));
on("zoom-out", "click", () => stage.zoom(0.5));
on("fit", "click", () => stage.fit());
on("measure", "click", () => stage.ruler.toggle());
on("save", "click", () => savePicture(stage));
on("share", "click", share);
on("help-open", "click", () => dialog("help").showModal());
on("map", "keydown", (event) => event.key === "?" && dialog("help").showModal());
start().catch(report);
