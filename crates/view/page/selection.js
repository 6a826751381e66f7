// The user's choices, made to fit what the data hold.

import { state } from "./state.js";

/** The URL keeps times to the millisecond, and records to the microsecond. */
const ROUNDING_S = 0.001;

const best = (items, score) => items.reduce((most, item) => (score(item) > score(most) ? item : most));
const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

/** What is to be shown, or undefined if there is nothing yet. */
export function select(sources, parameters) {
  const shown = sources.filter(({ periods }) => periods.length > 0);
  const source = shown.find(({ name }) => name === state.source) ?? shown.find(isLive) ?? shown[0];
  if (!source) return undefined;
  const time = state.time ?? source.present ?? state.from;
  const period = best(source.periods, ({ from, to, records }) =>
    time === undefined ? records : -Math.max(from - time - ROUNDING_S, time - to + ROUNDING_S, 0),
  );
  const view = { sources: shown, source, period, isFollowing: isLive(source) && state.time === undefined };
  if (source.kind !== "fitacf") return view;
  const parameter = parameters.has(state.parameter) ? state.parameter : "velocity";
  return { ...view, ...selectBeam(period.echoes), parameter };
}

export function isLive(source) {
  return source.present !== null;
}

/** By default, the channel with the most beams and then the most echoes, and its beam with the most. */
function selectBeam(echoes) {
  const channels = Object.keys(echoes);
  const richness = (name) => Object.keys(echoes[name]).length * 1e12 + total(Object.values(echoes[name]));
  const isAll = state.channel === "all" && channels.length > 1;
  const channel = isAll
    ? undefined
    : (channels.find((it) => it === state.channel) ?? best(channels, richness));
  const counts = (isAll ? channels : [channel]).map((name) => echoes[name]);
  const beams = [...new Set(counts.flatMap(Object.keys))].map(Number).sort((first, second) => first - second);
  const richest = best(beams, (beam) => total(counts.map((count) => count[beam] ?? 0)));
  return { channels, channel, beams, beam: beams.includes(state.beam) ? state.beam : richest };
}

/** The index of the scan or map at the chosen time. Each is its start and end. */
export function selectFrame(frames, view) {
  if (view.isFollowing) return frames.length - 1;
  // A file seldom starts with a whole scan.
  if (state.time === undefined) return view.source.kind === "fitacf" && frames.length > 2 ? 1 : 0;
  // Someone who types 04:30:00 means the scan that starts within that second.
  const latest = state.time + (Number.isInteger(state.time) ? 1 : 0) + ROUNDING_S;
  const exact = frames.findIndex(([start]) => Math.abs(start - state.time) <= ROUNDING_S);
  const last = frames.findLastIndex(([start]) => start < latest);
  return exact >= 0 ? exact : Math.max(0, last);
}
