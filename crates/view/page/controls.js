// The menus and boxes.

import * as format from "./format.js";
import { USUAL_LIMITS, WHOLE_MAP, WHOLE_TIMELINE, change, state } from "./state.js";

const control = (id) => document.getElementById(id);
const numberIn = (input) => (Number.isFinite(input.valueAsNumber) ? input.valueAsNumber : undefined);
let shown;

/** The changes that each control makes. */
const EFFECTS = {
  source({ value }) {
    const { kind, hemisphere } = shown.sources.find(({ name }) => name === value);
    const isAlike = kind === shown.source.kind;
    const keepsMap = isAlike && hemisphere === shown.source.hemisphere && (kind !== "fitacf" || state.others);
    const fresh = { ...WHOLE_TIMELINE, ...(keepsMap ? {} : WHOLE_MAP), ...(isAlike ? {} : USUAL_LIMITS) };
    return { ...fresh, source: value, channel: undefined, beam: undefined };
  },
  period: ({ value }) => ({ ...WHOLE_TIMELINE, time: shown.source.periods[value].from }),
  channel: ({ value }) => ({ channel: value }),
  beam: ({ value }) => ({ beam: Number(value) }),
  parameter: ({ value }) => ({ ...USUAL_LIMITS, parameter: value }),
  min: (input) => ({ min: numberIn(input) }),
  max: (input) => ({ max: numberIn(input) }),
  ground: ({ value }) => ({ ground: value }),
  stack: ({ checked }) => ({ stack: checked || undefined }),
  axis: ({ value }) => ({ axis: value, near: undefined, far: undefined }),
  others: ({ checked }) => ({ ...WHOLE_MAP, others: checked || undefined }),
  coordinates: ({ value }) => ({ ...WHOLE_MAP, coordinates: value }),
};

for (const [id, effect] of Object.entries(EFFECTS)) {
  control(id).addEventListener("change", ({ target }) => change(effect(target)));
}

addEventListener("keydown", (event) => {
  const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  if (!step || !shown?.beams || isTaken(event)) return;
  event.preventDefault();
  const beam = shown.beams[shown.beams.indexOf(shown.beam) + step];
  if (beam !== undefined) change({ beam });
});

/** Whether a key is for the browser, or for the control that has the focus. */
export function isTaken({ target, altKey, ctrlKey, metaKey }) {
  return altKey || ctrlKey || metaKey || target.matches("select, input");
}

/** Sets a menu's options, as pairs of value and label. An open menu is disturbed as little as may be. */
function fill(id, options, chosen) {
  const menu = control(id);
  menu.length = options.length;
  options.forEach(([value, label], index) => {
    const option = menu.options[index];
    if (option.value !== String(value) || option.text !== label)
      Object.assign(option, { value, text: label });
  });
  choose(id, chosen);
}

function choose(id, value) {
  const menu = control(id);
  const index = Math.max(
    0,
    [...menu.options].findIndex((option) => option.value === String(value)),
  );
  if (menu.selectedIndex !== index) menu.selectedIndex = index;
}

export function showControls(view, parameters, limits) {
  const { source, sources, period } = (shown = view);
  document.body.dataset.kind = source.kind;
  document.title = `${format.sourceName(source)} · SuperDARN`;
  fill(
    "source",
    sources.map((source) => [source.name, format.sourceName(source)]),
    source.name,
  );
  const periods = source.periods.map(({ from, to }, index) => [index, format.span(from, to)]);
  fill("period", periods, source.periods.indexOf(period));
  control("period").parentElement.hidden = periods.length < 2;
  ["min", "max"].forEach((id, end) => {
    if (control(id) !== document.activeElement) control(id).value = +limits[end].toPrecision(6);
  });
  if (source.kind !== "fitacf") return;
  fill(
    "channel",
    [...view.channels.map((channel) => [channel, channel]), ["all", "All"]],
    view.channel ?? "all",
  );
  control("channel").parentElement.hidden = view.channels.length < 2;
  fill(
    "beam",
    view.beams.map((beam) => [beam, String(beam)]),
    view.beam,
  );
  fill(
    "parameter",
    [...parameters].map(([name, { label }]) => [name, label]),
    view.parameter,
  );
  ["ground", "axis", "coordinates"].forEach((id) => choose(id, state[id]));
  ["stack", "others"].forEach((id) => (control(id).checked = Boolean(state[id])));
  const isNeighbour = ({ kind, hemisphere }) => kind === "fitacf" && hemisphere === source.hemisphere;
  control("others").parentElement.hidden = sources.filter(isNeighbour).length < 2;
}
