// Colour scales: a label, a unit, limits and 256 colours.

import { state } from "./state.js";

export const css = ([red, green, blue]) => `rgb(${red} ${green} ${blue})`;

/** The index in a scale's colours of a value. The shader does the same. */
export function step({ limits: [low, high] }, value) {
  return Math.round(255 * Math.min(1, Math.max(0, (value - low) / (high - low))));
}

/** A scale with the user's limits, if they make sense. */
export function limited(scale) {
  const limits = [state.min ?? scale.limits[0], state.max ?? scale.limits[1]];
  return limits[0] < limits[1] ? { ...scale, limits } : scale;
}
