// Timeline panels of single values. Their rows have a `time` and an `end`.

import * as axes from "./axes.js";

const COLOURS = ["#2166ac", "#d1591f"];

export const rowAt = (rows, time) => rows.findLast((row) => row.time <= time && time < row.end);

/**
 * A panel of one or more traces, each a function of a row. Its range takes in the values of `including`.
 * Rows are joined by steps where they touch, unless the panel `isDotted`.
 */
export function seriesPanel({ label, height, rows, traces, including = [], isDotted, describe }) {
  const values = Object.values(traces).flatMap((trace) => rows.map(trace).filter(Number.isFinite));
  const [low, high] = [Math.min, Math.max].map((pick) =>
    [...values, ...including].reduce((most, value) => pick(most, value), values[0] ?? including[0] ?? 0),
  );
  const names = Object.keys(traces);
  const margin = Math.max((high - low) * 0.08, 0.3);
  return {
    label,
    height,
    key: names.length > 1 ? names.map((name, index) => [name, COLOURS[index]]) : [],
    range: [low === 0 ? 0 : low - margin, high + margin],
    describe: (time) => (rowAt(rows, time) ? describe(rowAt(rows, time)) : undefined),
    draw(context, box, x, y) {
      Object.values(traces).forEach((trace, index) => {
        const lines = [];
        let reached;
        for (const row of rows.filter((row) => Number.isFinite(trace(row)))) {
          if (isDotted || !(row.time <= reached + 1)) lines.push([]);
          const [left, level] = [x(row.time), y(trace(row))];
          lines.at(-1).push([left, level], [Math.max(x(row.end), isDotted ? left + 1.5 : left), level]);
          reached = row.end;
        }
        axes.stroke(context, lines, COLOURS[index], { width: isDotted ? 2 : 1.5 });
      });
    },
  };
}

/** A band that names each run of rows with one `name`. */
export function bandPanel({ label, rows, name, describe }) {
  const runs = [];
  for (const row of rows) {
    if (runs.at(-1)?.name === name(row)) runs.at(-1).end = row.end;
    else runs.push({ name: name(row), time: row.time, end: row.end });
  }
  return {
    label,
    height: 18,
    describe: (time) => (rowAt(rows, time) ? describe(rowAt(rows, time)) : undefined),
    draw(context, box, x) {
      runs.forEach((run, index) => {
        const [left, right] = [Math.max(x(run.time), box.left), Math.min(x(run.end), box.left + box.width)];
        if (right <= left) return;
        Object.assign(context, { fillStyle: index % 2 ? "#f7e3d3" : "#dde8f5", font: axes.FONT });
        context.fillRect(left, box.top, right - left, box.height);
        const fits = context.measureText(run.name).width + 10 < right - left;
        if (fits) axes.text(context, run.name, left + 5, box.top + 10, { align: "left" });
      });
    },
  };
}
