// The space bar, or the key that a clicker sends, is the table's button.
import { say } from "/wording/keys.js";
import { post } from "../shared/api.js";
import { $, el, fill, toast } from "../shared/dom.js";
import { table } from "../shared/live.js";

const KEYS = [" ", "Enter", "PageDown", "ArrowRight", "AudioVolumeUp"];
const WARN = 800; // ms, after which a press is on its way to becoming a hold
const HOLD = 1500; // ms, as for the real button
const DOUBLE = 1000; // ms, within which the same key again is the second half of a double press

let elsewhere = { key: null, at: 0 }; // the last key that was not for the table
let down = null; // the key that is down, until it has done its work
let timers = [];
let focusedByPointer = false;

/** A control that was reached by keyboard keeps its keys. One that was last clicked does not. */
function isForTheTable({ key, target, altKey, ctrlKey, metaKey, shiftKey }) {
  if (!KEYS.includes(key) || altKey || ctrlKey || metaKey || shiftKey) return false;
  if (document.querySelector("dialog[open]") || target.matches("input, select, textarea")) return false;
  if ($("typing").offsetParent) return false; // Enter scores the dice that are being typed in
  return focusedByPointer || key === "PageDown" || !target.matches("a, button, summary");
}

function forget() {
  down = null;
  timers.forEach(clearTimeout);
  if ($("toast").textContent === say("holding")) fill($("toast"));
}

function send(action) {
  forget();
  post("/api/button", { action }, table.state && table.state.version).catch((error) => toast(error.message));
}

addEventListener("keydown", (event) => {
  if (event.key === "Tab") focusedByPointer = false;
  if (!isForTheTable(event)) {
    elsewhere = { key: event.key, at: performance.now() };
    return;
  }
  event.preventDefault();
  // Enter has just scored a throw or closed a dialog, and must not go on to bank.
  if (event.key === elsewhere.key && performance.now() - elsewhere.at < DOUBLE) return;
  if (event.repeat || down) return;
  down = event.key;
  timers = [setTimeout(() => toast(say("holding")), WARN), setTimeout(() => send("hold"), HOLD)];
});
addEventListener("keyup", (event) => {
  if (isForTheTable(event)) event.preventDefault(); // or Firefox would click the focused control
  if (event.key === down) send("press");
});
addEventListener("pointerdown", () => {
  focusedByPointer = true;
}, true);
addEventListener("blur", forget); // the release would go to another window, and leave a hold

if (matchMedia("(hover: hover)").matches) $("game-menu").append(el("small", { class: "wide" }, say("hint")));
