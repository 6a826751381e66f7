// What the user has chosen. It lives in the URL, so that a view can be reloaded or passed on.

const text = { read: (word) => word, write: String };
const flag = { read: (word) => word === "1", write: (value) => (value ? "1" : "0") };
const finite = (value) => (Number.isFinite(value) ? value : undefined);
const number = { read: (word) => finite(parseFloat(word)), write: (value) => String(+value.toPrecision(7)) };
const time = {
  read: (word) => finite(Date.parse(word) / 1000),
  write: (seconds) => new Date(Math.round(seconds * 1000)).toISOString().replace(".000", ""),
};

const CODECS = {
  source: text,
  channel: text,
  beam: number,
  time,
  // The colours.
  parameter: text,
  min: number,
  max: number,
  ground: text,
  renderer: text,
  // The timeline.
  stack: flag,
  axis: text,
  from: time,
  to: time,
  near: number,
  far: number,
  // The polar view.
  others: flag,
  coordinates: text,
  x: number,
  y: number,
  radius: number,
};

/** Changes that undo a zoom, or a choice of colour limits. */
export const WHOLE_TIMELINE = { from: undefined, to: undefined, near: undefined, far: undefined };
export const WHOLE_MAP = { x: undefined, y: undefined, radius: undefined };
export const USUAL_LIMITS = { min: undefined, max: undefined };

/** The choices. One that is undefined has its default. Use `change` to set them. */
export const state = {};
const listeners = [];
let saving;

export function onChange(listener) {
  listeners.push(listener);
}

export function change(choices) {
  Object.assign(state, choices);
  // Browsers refuse more than a few changes of URL a second.
  saving ??= setTimeout(save, 350);
  listeners.forEach((listener) => listener());
}

function save() {
  const chosen = Object.entries(CODECS).filter(([name]) => state[name] !== undefined);
  const query = new URLSearchParams(chosen.map(([name, { write }]) => [name, write(state[name])]));
  history.replaceState(null, "", `#${String(query).replaceAll("%3A", ":")}`);
  saving = undefined;
}

function load() {
  const query = new URLSearchParams(location.hash.slice(1));
  for (const [name, { read }] of Object.entries(CODECS)) {
    state[name] = query.has(name) ? read(query.get(name)) : undefined;
  }
  listeners.forEach((listener) => listener());
}

load();
addEventListener("hashchange", load);
