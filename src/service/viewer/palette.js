// The colours of the maps. They match the pictures that the command line draws.

export const PAPER = "#12151b";
export const SPACE = "#090b10";
export const INK = "#eceff4";
export const FAINT = "#98a0ae";
export const ACCENT = "#7cc4f0";
export const WARNING = "#ffb032";

/** @param {string} hex @returns {Rgb} */
export const rgb = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** @param {Rgb} from @param {Rgb} to @param {number} share */
const blend = (from, to, share) => from.map((value, channel) => value + (to[channel] - value) * share);

/** A ramp through evenly spaced colours, for shares from 0 to 1. @param {Rgb[]} stops */
function ramp(stops) {
  return (/** @type {number} */ share) => {
    const place = Math.min(share, 1) * (stops.length - 1);
    const below = Math.min(Math.floor(place), stops.length - 2);
    return blend(stops[below], stops[below + 1], place - below);
  };
}

/** Viridis without its darkest part, which would be lost on dark land. */
export const chanceRamp = ramp(
  ["#355f8d", "#2a788e", "#21918c", "#22a884", "#44bf70", "#7ad151", "#bddf26", "#fde725"].map(rgb),
);

/** A material's colour, brighter where richer. @param {string} color */
export const oreRamp = (color) =>
  ramp([
    ...[0.5, 0.72, 1].map((share) => blend(rgb(PAPER), rgb(color), share)),
    blend(rgb(color), [255, 255, 255], 0.5),
  ]);

/**
 * A picture with one pixel for each value, clear where the value is 0.
 * @param {number[]} values
 * @param {number} columns
 * @param {(value: number) => Rgb} color
 */
export function paintGrid(values, columns, color) {
  const pixels = new ImageData(columns, values.length / columns);
  values.forEach((value, index) => {
    if (value > 0) pixels.data.set([...color(value), 255], index * 4);
  });
  const canvas = new OffscreenCanvas(pixels.width, pixels.height);
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return canvas;
}
