// How the live sources are doing, and the server's messages.

import * as format from "./format.js";

/** Radars send a record every few seconds, and pause between scans. */
const QUIET_S = 60;
const [feeds, log, notice] = ["feeds", "log", "notice"].map((id) => document.getElementById(id));
let logged;

/** Shows a problem above the plots, or none. */
export function showNotice(text) {
  notice.hidden = !text;
  if (text && notice.textContent !== text) notice.textContent = text;
}

function feedItem({ name, connected, records, faults, age }) {
  const isFeed = name.includes("://");
  const facts = [
    isFeed ? name : name.split(/[/\\]/).at(-1),
    !connected && (isFeed ? "not connected" : "waiting"),
    format.count(records, "record"),
    faults > 0 && `${faults} skipped`,
    age !== null && `${format.duration(age)} ago`,
  ];
  const className = !connected ? "down" : age === null || age > QUIET_S ? "quiet" : "live";
  return format.element("li", facts.filter(Boolean).join(" · "), { className, title: name });
}

export function showStatus({ live, messages }) {
  feeds.replaceChildren(...live.map(feedItem));
  // Rewriting the list would undo a selection in it.
  if (logged === (logged = JSON.stringify(messages))) return;
  log.hidden = messages.length === 0;
  log.querySelector("summary").textContent = format.count(messages.length, "message");
  const line = ({ time, text, count }) =>
    `${format.clock(time)} ${text}${count > 1 ? ` (${count} times)` : ""}`;
  log.querySelector("ol").replaceChildren(...messages.map((message) => format.element("li", line(message))));
}
