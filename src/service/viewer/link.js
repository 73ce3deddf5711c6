// A view as a link. It is all in the fragment, which the browser sends to no server.

/**
 * The numbers of a key such as `tile=12,40`, if it has just `count` of them.
 * @param {URLSearchParams} link
 * @param {string} key
 * @param {number} count
 */
export function numbers(link, key, count) {
  const values = link.get(key)?.split(",").map(parseFloat);
  return values?.length === count && values.every(Number.isFinite) ? values : null;
}

export const readLink = (url = location.href) => new URLSearchParams(new URL(url).hash.slice(1));

/**
 * Sets the camera and the ruler as a link has them.
 * @param {import("./stage.js").Stage} stage
 * @param {Scene} scene
 * @param {URLSearchParams} link
 */
export function showLinked(stage, scene, link) {
  const [view, ends] = [numbers(link, "view", 3), numbers(link, "ruler", 4)];
  stage.show(scene, view ? { x: view[0], y: view[1], span: view[2] } : undefined);
  if (ends) stage.ruler.ends = [0, 2].map((at) => ({ x: ends[at], y: ends[at + 1] }));
}

/** Puts the view in the address bar. @param {import("./stage.js").Stage} stage */
export function writeLink({ scene, camera, ruler }) {
  if (!scene) return;
  const list = (/** @type {number[]} */ values) => values.map((value) => Number(value.toFixed(2))).join();
  const address = {
    ...scene.address(),
    view: list([camera.goal.x, camera.goal.y, camera.goal.span]),
    ruler: list(ruler.ends.flatMap(({ x, y }) => [x, y])),
  };
  const pairs = Object.entries(address).filter(([, value]) => (value ?? "") !== "");
  const fragment = `#${pairs.map(([key, value]) => `${key}=${encodeURIComponent(String(value))}`).join("&")}`;
  const readable = fragment.replaceAll("%2C", ",").replaceAll("%3D", "=");
  if (readable !== location.hash) history.replaceState(null, "", readable);
}
