// Numbers as people read them, worded like the command line's.

export const AU_KM = 149_597_870.7;
const GROUPED = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 });
/** @type {[number, string][]} */
const UNITS = [
  [1e12, " T"],
  [1e9, " B"],
  [1e6, " M"],
  [1e3, " k"],
];

/** `1,234,567` @param {number} value */
export const grouped = (value) => GROUPED.format(value);

/** A few significant digits and a suffix: `1.25 M`. @param {number} value */
export function short(value, digits = 3) {
  const rounded = Number(value.toPrecision(digits));
  const [unit, suffix] = UNITS.find(([least]) => Math.abs(rounded) >= least) ?? [1, ""];
  return Number((rounded / unit).toPrecision(digits)) + suffix;
}

/** @param {number} share */
export const percent = (share) => `${short(share * 100)}%`;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} distance */
export const km = (distance) => `${Math.abs(distance) < 1e6 ? grouped(Math.round(distance)) : short(distance)} km`;

/** `day 12, 06:00` @param {number} seconds */
export function day(seconds) {
  const time = new Date((seconds % 86_400) * 1000).toISOString().slice(11, 16);
  return `day ${grouped(Math.floor(seconds / 86_400))}, ${time}`;
}

/** The greatest 1, 2 or 5 times a power of ten that is at most `most`. @param {number} most */
export function roundStep(most) {
  const power = 10 ** Math.floor(Math.log10(most));
  return ([5, 2].find((factor) => factor * power <= most) ?? 1) * power;
}

/** Joins the parts that there are. @param {(string | false | 0 | null | undefined)[]} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
