// The test press and the test sound.
import { say } from "/wording/setup.js";
import { action, post } from "../shared/api.js";
import { $, el, fill } from "../shared/dom.js";
import { postOnLeaving, whenLeaving } from "../shared/leaving.js";

let panel, said;
let tried = false;

function verdict({ name, pin, stuck, heard }) {
  const button = say(`press.${name}`);
  if (stuck) return el("p", { class: "problem" }, say("press.stuck", { button }));
  if (heard) return el("p", {}, say("press.works", { button }));
  if (panel.testing) return el("p", {}, say("press.now", { button }));
  return el("p", { class: "problem" }, say("press.silent", { button, pin }));
}

export function showPanel(state) {
  panel = state;
  $("test-signals").hidden = !Object.keys(panel.signals).length;
  $("test-press").hidden = !panel.buttons.length;
  const news = JSON.stringify([panel, tried]);
  if (news === said) return; // a screen reader would repeat it
  said = news;
  fill($("press-result"),
    panel.faults.map((fault) => el("p", { class: "problem" }, fault)),
    !panel.buttons.length && el("p", {}, say("press.none")),
    tried && panel.buttons.map(verdict),
    panel.testing && el("p", { class: "muted" }, say("press.testing")));
}

// Or the test would swallow the next real press.
whenLeaving(() => tried && panel.testing && postOnLeaving("/api/panel/buttons", { testing: false }));

$("test-press").onclick = action(async () => {
  const state = await post("/api/panel/buttons", { testing: true });
  tried = true;
  showPanel(state);
});

$("test-speech").onclick = action(async () => {
  $("sound-result").textContent = (await post("/api/speech/test")).text;
});

$("test-signals").onclick = action(async () => {
  const { signals } = await post("/api/panel/signals");
  const lines = Object.entries(signals).map(([name, pin]) => say(`sound.${name}`, { pin }));
  $("sound-result").textContent = lines.join(" ");
});
