// The slider and its buttons, which step through scans or maps.

import { isTaken } from "./controls.js";
import { isLive } from "./selection.js";
import { WHOLE_TIMELINE, change } from "./state.js";

const [back, play, forward, slider, position, rate, latest] = [
  "back",
  "play",
  "forward",
  "slider",
  "position",
  "rate",
  "latest",
].map((id) => document.getElementById(id));

let frames = [];
/** The frame that is wanted, and whether it is still being fetched. */
let [index, isWaiting] = [0, false];
let [isFollowing, timer] = [false, undefined];

function goTo(wanted) {
  if (!frames[wanted]) return;
  [index, isWaiting] = [wanted, true];
  change({ time: frames[wanted][0] });
}

function setPlaying(isPlaying) {
  clearInterval(timer);
  timer = isPlaying
    ? setInterval(() => isWaiting || goTo((index + 1) % frames.length), 1000 / rate.value)
    : undefined;
  play.textContent = isPlaying ? "Pause" : "Play";
}

function stepTo(wanted) {
  setPlaying(false);
  goTo(wanted);
}

back.addEventListener("click", () => stepTo(index - 1));
forward.addEventListener("click", () => stepTo(index + 1));
slider.addEventListener("input", () => stepTo(slider.valueAsNumber));
play.addEventListener("click", () => setPlaying(!timer));
rate.addEventListener("change", () => setPlaying(Boolean(timer)));
latest.addEventListener("click", () => {
  if (isFollowing) return goTo(index);
  setPlaying(false);
  change({ ...WHOLE_TIMELINE, time: undefined });
});
addEventListener("keydown", (event) => {
  const button = { ArrowLeft: back, ArrowRight: forward, " ": play }[event.key];
  if (!button || isTaken(event) || (button === play && event.target.matches("button, summary"))) return;
  event.preventDefault();
  button.click();
});

/** Shows which of the frames, each a start and an end, is on the map. */
export function showPlayer(all, shown, view) {
  [frames, index, isWaiting, isFollowing] = [all, shown, false, view.isFollowing];
  slider.max = frames.length - 1;
  if (!slider.matches(":active")) slider.value = index;
  position.value = `${index + 1} of ${frames.length}`;
  back.disabled = index <= 0;
  forward.disabled = index >= frames.length - 1;
  latest.hidden = !isLive(view.source);
  latest.ariaPressed = String(isFollowing);
}
