// What is known of the open star system, and what the user has chosen in it.

import { get } from "./api.js";
import { distance, frameOf } from "./camera.js";
import { AU_KM } from "./format.js";
import { marksOf } from "./marks.js";
import { oneAtATime } from "./tasks.js";

export class System {
  name = "";
  time = 0;
  /** @type {Mark[]} */
  marks = [];
  /** The key of the chosen mark. @type {string | null} */
  chosenKey = null;
  /** A waypoint on its way to a new place. @type {(Point & { key: string }) | null} */
  carried = null;
  onChange = () => {};

  /** @param {number} id @param {Named[]} races @param {AbortSignal} signal */
  constructor(id, races, signal) {
    this.id = id;
    this.races = races;
    this.signal = signal;
  }

  refresh = oneAtATime(async () => {
    /** @type {StarSystem} */
    const answer = await get(`/logistics/systems/${this.id}`, this.signal);
    Object.assign(this, { name: answer.name, time: answer.time, marks: marksOf(answer, this.races) });
    this.onChange();
  });

  get chosen() {
    return this.marks.find(({ key }) => key === this.chosenKey);
  }

  /** @param {string | null} key */
  choose(key) {
    this.chosenKey = key;
    this.onChange();
  }

  /** The view that holds everything. */
  get home() {
    const [low, high] = [
      { x: -AU_KM / 10, y: -AU_KM / 10 },
      { x: AU_KM / 10, y: AU_KM / 10 },
    ];
    for (const { x, y } of this.marks) {
      Object.assign(low, { x: Math.min(low.x, x), y: Math.min(low.y, y) });
      Object.assign(high, { x: Math.max(high.x, x), y: Math.max(high.y, y) });
    }
    return frameOf({ ...low, width: high.x - low.x, height: high.y - low.y }, 1.4);
  }

  /**
   * The nearest mark within a few pixels.
   * @param {Point} point
   * @param {number} scale
   * @param {(mark: Mark) => boolean} wanted
   */
  near(point, scale, wanted = () => true) {
    const close = this.marks.filter((mark) => wanted(mark) && distance(mark, point) * scale <= 12);
    return close.sort((a, b) => distance(a, point) - distance(b, point)).at(0);
  }
}
