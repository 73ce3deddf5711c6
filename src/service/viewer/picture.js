// Saving the view as a PNG, under a caption.

import { make } from "./dom.js";
import { text } from "./draw.js";
import { INK, PAPER } from "./palette.js";

const CAPTION_HEIGHT = 36;

/** @param {import("./stage.js").Stage} stage */
export async function savePicture(stage) {
  if (!stage.scene) return;
  const [caption, { width, height }] = [stage.scene.caption(), stage.camera];
  const canvas = make("canvas", {
    width: width * devicePixelRatio,
    height: (height + CAPTION_HEIGHT) * devicePixelRatio,
  });
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.translate(0, CAPTION_HEIGHT);
  stage.paint(pen);
  Object.assign(pen, { fillStyle: PAPER, font: "15px system-ui, sans-serif" });
  pen.fillRect(0, -CAPTION_HEIGHT, width, CAPTION_HEIGHT);
  text(pen, caption, { x: 12, y: -CAPTION_HEIGHT / 2 }, INK, "left");

  /** @type {Blob | null} */
  const blob = await new Promise((resolve) => canvas.toBlob(resolve));
  if (!blob) throw new Error("The browser could not make a picture of this size.");
  const name = caption
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-")
    .slice(0, 80);
  const href = URL.createObjectURL(blob);
  make("a", { href, download: `${name}.png` }).click();
  // Nothing tells when the download has read it.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
