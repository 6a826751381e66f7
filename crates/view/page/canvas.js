// Draws meshes without a GPU.

import { STRIDE } from "./mesh.js";
import { css, step } from "./scales.js";

export class Canvas {
  /** `matrix` and `box` are in the target's own pixels. */
  paint(target, { numbers, length }, { a, b, c, d, e, f }, box, scale) {
    const colours = [...scale.colours, scale.grey ?? [0, 0, 0]].map(css);
    const [x, y] = [[], []];
    target.lineWidth = 0.5;
    for (let at = 0; at < length * STRIDE; at += STRIDE) {
      for (let corner = 0; corner < 4; corner++) {
        const [u, v] = [numbers[at + 2 * corner], numbers[at + 2 * corner + 1]];
        x[corner] = a * u + c * v + e;
        y[corner] = b * u + d * v + f;
      }
      if (Math.max(...x) < box.left || Math.min(...x) > box.left + box.width) continue;
      target.fillStyle = colours[numbers[at + 9] ? 256 : step(scale, numbers[at + 8])];
      if (y[0] === y[1] && x[1] === x[2] && y[2] === y[3] && x[3] === x[0]) {
        // On whole pixels, neighbours meet with no seam.
        const [left, top, right, bottom] = [x[0], y[2], x[2], y[0]].map(Math.round);
        target.fillRect(left, top, right - left, bottom - top);
        continue;
      }
      target.beginPath();
      for (let corner = 0; corner < 4; corner++) target.lineTo(x[corner], y[corner]);
      target.closePath();
      target.fill();
      // Smoothed edges would let the background through between neighbours.
      target.strokeStyle = target.fillStyle;
      target.stroke();
    }
  }
}
