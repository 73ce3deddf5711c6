// Mouse, touch and keys on the map.

import { clamp, distance } from "./camera.js";

/** A press that moves fewer pixels than this is a click. */
const CLICK_SLACK = 5;
const KEY_PIXELS = 60;
const FINE_KEY_PIXELS = 4;
/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {MouseEvent} event */
const pixelOf = (event) => ({ x: event.offsetX, y: event.offsetY });

/** @param {import("./stage.js").Stage} stage */
export function listenToPointers(stage) {
  const { canvas, camera } = stage;
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  /** Where the press began, while it may still be a click. @type {Point | null} */
  let click = null;
  /** @type {Drag | null | undefined} */
  let drag = null;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pixelOf(event));
    camera.goal = camera.now;
    drag?.cancel();
    click = pressed.size === 1 ? pixelOf(event) : null;
    drag = click && !stage.tool ? stage.scene?.grab?.(camera.toMap(click)) : null;
  });

  canvas.addEventListener("pointermove", (event) => {
    const [at, before] = [pixelOf(event), pressed.get(event.pointerId)];
    Object.assign(stage, { pointer: at, keyboard: false });
    stage.changed();
    if (!before || (click && distance(click, at) < CLICK_SLACK)) return;
    click = null;
    pressed.set(event.pointerId, at);
    if (drag) return drag.move(camera.toMap(at));
    // In a pinch, the other finger is the anchor, and half of this one's move is the pair's.
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    camera.pan((before.x - at.x) / pressed.size, (before.y - at.y) / pressed.size);
    if (other) {
      const between = { x: (at.x + other.x) / 2, y: (at.y + other.y) / 2 };
      camera.zoom(Math.max(distance(at, other), 1) / Math.max(distance(before, other), 1), between);
    }
    camera.arrive();
  });

  const release = (/** @type {PointerEvent} */ event) => {
    if (!pressed.delete(event.pointerId)) return;
    const point = camera.toMap(pixelOf(event));
    if (event.type === "pointercancel") drag?.cancel();
    else if (click) stage.pick(point);
    else drag?.drop(point);
    click = drag = null;
  };
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", release);
  canvas.addEventListener("pointerleave", () => {
    stage.pointer = null;
    stage.changed();
  });
  canvas.addEventListener("dblclick", (event) => stage.zoom(3, pixelOf(event)));

  const wheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    // A touchpad's pinch arrives as small steps with Ctrl held.
    const pixels = event.deltaY * (event.deltaMode ? 40 : 1) * (event.ctrlKey ? 4 : 1);
    stage.zoom(Math.exp(-clamp(pixels, -300, 300) / 300), pixelOf(event));
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
}

/** @param {import("./stage.js").Stage} stage */
export function listenToKeys(stage) {
  const { canvas, camera } = stage;
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    "+": () => stage.zoom(2),
    "=": () => stage.zoom(2),
    "-": () => stage.zoom(0.5),
    0: () => stage.fit(),
    m: () => stage.ruler.toggle(),
    enter: () => stage.pick(camera.goal),
    escape: () => stage.escape(),
    delete: () => stage.scene?.remove?.(),
  };
  const aimByKeys = (/** @type {boolean} */ keyboard) => {
    stage.keyboard = keyboard;
    stage.changed();
  };

  canvas.addEventListener("keydown", (event) => {
    const [arrow, action] = [ARROWS[event.key], actions[event.key.toLowerCase()]];
    if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || action)) return;
    event.preventDefault();
    if (arrow) {
      const step = stage.scene?.step;
      const fine = step ? (step * camera.side) / camera.goal.span : FINE_KEY_PIXELS;
      const pixels = event.shiftKey ? fine : KEY_PIXELS;
      camera.pan(arrow[0] * pixels, arrow[1] * pixels);
    }
    action?.();
    aimByKeys(stage.keyboard || Boolean(arrow) || !stage.pointer);
  });
  canvas.addEventListener("focus", () => aimByKeys(canvas.matches(":focus-visible")));
  canvas.addEventListener("blur", () => aimByKeys(false));
}
