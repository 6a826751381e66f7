// Panels above one another, on one axis of time.

import * as axes from "./axes.js";
import * as format from "./format.js";
import { Pane } from "./pane.js";
import { WHOLE_TIMELINE, change, state } from "./state.js";

const [LEFT, TOP, BOTTOM, GAP] = [62, 10, 42, 14];
const SHORTEST_S = 20;

/**
 * Its scene has `span`, `cursor` and `panels`. A panel has `label`, `draw(context, box, x, y)`,
 * `describe(time, value)`, either `height` or a share of what is left, and may have `range`, `scale`, `key` and
 * `isZoomable`.
 */
export class Timeline extends Pane {
  #layout = [];

  get isZoomed() {
    return state.from < state.to || state.near < state.far;
  }

  get #span() {
    return state.from < state.to ? [state.from, state.to] : this.scene.span;
  }

  #range(panel) {
    return panel.isZoomable && state.near < state.far ? [state.near, state.far] : (panel.range ?? [0, 1]);
  }

  draw(context, width, height) {
    const { panels, cursor, isEmbargoed } = this.scene;
    const fixed = panels.reduce((sum, panel) => sum + (panel.height ?? 0) + GAP, TOP + BOTTOM - GAP);
    const share = Math.max(20, Math.floor((height - fixed) / panels.filter((panel) => !panel.height).length));
    const across = Math.max(20, width - LEFT - (panels.some((panel) => panel.scale) ? axes.BAR_ROOM : 34));
    const x = axes.linear(this.#span, [LEFT, LEFT + across]);
    const times = axes.timeTicks(this.#span, across / 80);
    let top = TOP;
    this.#layout = panels.map((panel) => {
      const box = { left: LEFT, top, width: across, height: panel.height ?? share };
      top += box.height + GAP;
      return { panel, box, x, y: axes.linear(this.#range(panel), [box.top + box.height, box.top]) };
    });
    for (const placed of this.#layout) this.#drawPanel(context, placed, times, cursor);
    const bottom = top - GAP;
    for (const [time, label] of times) {
      axes.stroke(context, [[0, 5].map((down) => [axes.sharp(x(time)), bottom + down])], axes.FAINT);
      axes.text(context, label, x(time), bottom + 14);
    }
    axes.text(context, format.span(...this.#span), LEFT + across / 2, bottom + 31, { colour: axes.FAINT });
    if (isEmbargoed) axes.embargoMark(context, { left: LEFT, top: TOP, width: across, height: bottom });
  }

  #drawPanel(context, { panel, box, x, y }, times, cursor) {
    const most = Math.max(3, Math.min(10, box.height / 22));
    const values = panel.range ? axes.ticks(this.#range(panel), most) : [];
    const upright = (time) => [box.top, box.top + box.height].map((down) => [axes.sharp(x(time)), down]);
    const level = (value, ends) => ends.map((across) => [box.left + across, axes.sharp(y(value))]);
    const rules = [...times.map(([time]) => upright(time)), ...values.map((at) => level(at, [0, box.width]))];
    const marks = values.map((value) => level(value, [-5, 0]));
    axes.framed(context, box, () => {
      context.fillStyle = `${axes.GREEN}1c`;
      if (cursor) context.fillRect(x(cursor[0]), box.top, x(cursor[1]) - x(cursor[0]), box.height);
      axes.stroke(context, rules, axes.RULE);
      panel.draw(context, box, x, y);
      if (cursor && panel.range) axes.stroke(context, [upright(cursor[0])], axes.GREEN);
    });
    axes.stroke(context, marks, axes.FAINT);
    for (const value of values) {
      axes.text(context, format.number(value), LEFT - 8, y(value), { align: "right" });
    }
    panel.key?.forEach(([name, colour], index) => {
      axes.text(context, name, LEFT + box.width + 6, box.top + 8 + 16 * index, { align: "left", colour });
    });
    const middle = box.top + box.height / 2;
    if (panel.range) axes.text(context, panel.label, 13, middle, { upright: true });
    else axes.text(context, panel.label, LEFT - 8, middle, { align: "right" });
    if (panel.scale) axes.colourBar(context, box, panel.scale);
  }

  #placedAt([, y]) {
    return this.#layout.find(({ box }) => y >= box.top && y <= box.top + box.height);
  }

  pan(from, [across, down]) {
    const [{ x }, placed] = [this.#layout[0], this.#placedAt(from)];
    this.#moveTo(this.#span.map((time) => time - across / x.slope));
    if (placed?.panel.isZoomable && state.near < state.far) {
      this.#moveRange(
        placed.panel,
        [state.near, state.far].map((value) => value - down / placed.y.slope),
      );
    }
  }

  /** Zooms in time, or in range with Shift or over the range's axis. */
  zoom(at, factor, { shiftKey }) {
    const scaled = (range, centre) => range.map((value) => centre + (value - centre) * factor);
    const placed = this.#placedAt(at);
    if (!shiftKey && at[0] >= LEFT) {
      const span = scaled(this.#span, this.#layout[0].x.invert(at[0]));
      if (span[1] - span[0] >= SHORTEST_S) this.#moveTo(span);
    } else if (placed?.panel.isZoomable) {
      const range = scaled(this.#range(placed.panel), placed.y.invert(at[1]));
      if (range[1] - range[0] >= 5) this.#moveRange(placed.panel, range);
    }
  }

  #moveTo(span) {
    const [from, to] = confine(span, this.scene.span);
    change({ from, to });
  }

  #moveRange(panel, range) {
    const [near, far] = confine(range, panel.range);
    change({ near, far });
  }

  click(at) {
    const placed = this.#layout.find(({ box }) => axes.contains(box, at));
    if (placed) change({ time: placed.x.invert(at[0]) });
  }

  reset() {
    change(WHOLE_TIMELINE);
  }

  describe(at) {
    const placed = this.#layout.find(({ box }) => axes.contains(box, at));
    return placed?.panel.describe(placed.x.invert(at[0]), placed.y.invert(at[1]));
  }
}

/** Slides an interval into another, and gives nothing if it is as long. */
function confine([low, high], [least, most]) {
  if (high - low >= (most - least) * 0.999999) return [];
  const shift = Math.max(0, least - low) - Math.max(0, high - most);
  return [low + shift, high + shift];
}
