// Draws meshes with WebGL where there is any, and otherwise on the plain canvas.

import { Canvas } from "./canvas.js";
import { change, state } from "./state.js";
import { WebGl } from "./webgl.js";

const canvas = new Canvas();
let webGl = start();

function start() {
  try {
    return new WebGl(() => {
      webGl = undefined;
      change({});
    });
  } catch (error) {
    console.info(`Drawing without the GPU: ${error.message}`);
    return undefined;
  }
}

const painter = () => (state.renderer === "canvas" ? canvas : (webGl ?? canvas));

export const rendererName = () => (painter() === canvas ? "Canvas" : "WebGL");

/** Draws a mesh, placed by `matrix`, in a box that the context is clipped to. */
export function paint(context, mesh, matrix, box, scale) {
  const toPixels = context.getTransform();
  const edges = [box.left, box.top, box.left + box.width, box.top + box.height];
  const [left, top, right, bottom] = edges.map((edge) => Math.round(edge * toPixels.a));
  if (mesh.length === 0 || right <= left || bottom <= top) return;
  context.save();
  context.resetTransform();
  const pixels = { left, top, width: right - left, height: bottom - top };
  painter().paint(context, mesh, toPixels.multiply(matrix), pixels, scale);
  context.restore();
}
