// A sweep's figures: what went wrong how often, the extreme seeds, and histograms.

import { clamp } from "./camera.js";
import { faint, make } from "./dom.js";
import { grouped, percent, short } from "./format.js";

const SVG = "http://www.w3.org/2000/svg";
const LISTED_SEEDS = 4;

/** @param {string} title @param {Distribution} distribution */
function histogram(title, { min, max, p5, median, p95, bars }) {
  if (min === max) return make("div", {}, make("h3", {}, title), faint(`Always ${grouped(min)}`));
  // A layer's total varies by a fraction of a percent, which three digits would hide.
  const digits = clamp(Math.ceil(Math.log10(max / (max - min))) + 2, 3, 9);
  const figure = (/** @type {number} */ value) => short(value, digits);
  const tallest = Math.max(...bars.counts);
  const [chart, path] = [document.createElementNS(SVG, "svg"), document.createElementNS(SVG, "path")];
  path.setAttribute("d", bars.counts.map((count, x) => `M${x} 1v${-count / tallest}h0.85V1z`).join(""));
  chart.setAttribute("viewBox", `0 0 ${bars.counts.length} 1`);
  chart.setAttribute("preserveAspectRatio", "none");
  chart.ariaHidden = "true";
  chart.append(path);
  const caption = make(
    "figcaption",
    {},
    make("h3", {}, title),
    faint(`Median ${figure(median)}; nine in ten from ${figure(p5)} to ${figure(p95)}`),
  );
  const ends = [bars.from, bars.from + bars.width * bars.counts.length].map((end) => faint(figure(end)));
  return make("figure", {}, caption, chart, make("div", { className: "ends" }, ...ends));
}

/** @param {Report} report @param {(seed: string) => void} showSeed */
export function describeReport(report, showSeed) {
  /** @type {[Rate, string][]} */
  const rates = [
    [report.short.seeds, "of seeds have no room for all their nodes."],
    [report.enclosed.nodes, "of nodes are trapped in a pocket."],
    [report.stamp_limit.nodes, "of nodes run out of stamps."],
  ];
  const troubles = rates
    .filter(([rate]) => rate.count)
    .map(([rate, words]) => make("li", {}, `${percent(rate.share)} ${words}`));

  /** @param {string} title @param {{ seed: string }[]} ranked */
  const seeds = (title, ranked) => {
    const buttons = ranked
      .slice(0, LISTED_SEEDS)
      .map(({ seed }) =>
        make("button", { className: "link", title: "Preview this seed", onclick: () => showSeed(seed) }, seed),
      );
    return make("div", { className: "row", role: "group", ariaLabel: title }, faint(title), ...buttons);
  };

  /** @type {[string, Distribution | null][]} */
  const figures = [
    ["Ore in the layer", report.total_ore],
    ["Tiles in a node", report.node_tiles],
    ["A node's richest tile", report.richest_tile],
    ["Tiles to a base or teleport", report.distance],
  ];
  return [
    troubles.length
      ? make("ul", { className: "findings" }, ...troubles)
      : faint("Every node had room and grew to its full size."),
    seeds("Best seeds", report.best),
    seeds("Worst seeds", report.worst),
    ...figures.flatMap(([title, distribution]) => (distribution ? [histogram(title, distribution)] : [])),
  ];
}
