// The controls under the thumb: tap in a throw, photograph one, undo, bank and play again.
import { say } from "/wording/board.js";
import { action } from "../shared/api.js";
import { FACES, die, dieButton } from "../shared/dice.js";
import { $, fill, toast } from "../shared/dom.js";
import { fitted } from "../shared/fit.js";
import { draft } from "../shared/leaving.js";
import { lostMove, move, table } from "../shared/live.js";
import { Entry } from "./entry.js";
import { readPhoto } from "./photo.js";

let typed = [];
let entry = null; // null until the first game is shown
let keypadWanted = false;

const takesDice = (state) => Boolean(state) && state.winner === null && !state.players[state.current].computer;

export function showDock() {
  const { state, status } = table;
  $("dock").hidden = !state;
  if (!state) return;
  const over = state.winner !== null;
  const noCamera = Boolean(status.camera_fault);
  const open = takesDice(state);
  if (!entry) {
    entry = new Entry();
    typed = draft("typed-dice", () => entry.began, () => typed) || [];
  }
  if (!open || entry.began.game !== state.id) typed = [];
  $("keypad").hidden = over || !(noCamera || keypadWanted || typed.length);
  for (const key of $("keypad").children) key.disabled = !open;
  $("typing").hidden = !typed.length;
  $("actions").hidden = typed.length > 0;
  fill($("typed"), typed.map((face) => die(face)));
  $("score").textContent = say(typed.length && entry.isScored(typed) ? "dock.scored" : "dock.score");
  $("type").hidden = over || noCamera;
  $("type").setAttribute("aria-expanded", keypadWanted);
  $("take-photo").hidden = over || !noCamera;
  $("take-photo").disabled = !open;
  $("undo").disabled = !state.can_undo;
  $("undo").dataset.meaning = state.amendments; // after any screen's undo or edit, it reverses something else
  $("bank").hidden = over;
  $("bank").disabled = !(open && state.can_bank) || Boolean(status.question); // its points would leave out those dice
  $("bank").textContent = say($("bank").disabled ? "dock.bank" : "dock.bank_points", { points: state.turn_points });
  $("rematch").hidden = !over;
  $("rotate").hidden = !over || state.players.length < 2;
  fill($("rotate"), !$("rotate").hidden && fitted(say("dock.rotate", state.players[1])));
}

function type(dice) {
  if (!typed.length) entry = new Entry();
  typed = dice.slice(0, table.state.rules.dice);
  showDock();
}

fill($("keypad"), FACES.map((face) =>
  dieButton(face, say("dock.add", { face }), () => type([...typed, face]), { "data-repeats": "" })));
$("erase").onclick = () => type(typed.slice(0, -1));
$("score").onclick = action(async () => {
  await entry.score(typed);
  type([]);
});
$("type").onclick = () => {
  keypadWanted = !keypadWanted;
  showDock();
};
$("bank").onclick = action(() => move("bank"));
$("undo").onclick = action(async () => {
  const { version } = lostMove("undo") || table.state;
  toast((await move("undo", {}, version)).undone);
});
$("rematch").onclick = action(() => move("rematch"));
$("rotate").onclick = action(() => move("rematch", { rotate: true }));
$("take-photo").onclick = () => $("photo").click();
$("photo").onchange = action(async () => {
  const [file] = $("photo").files;
  $("photo").value = "";
  if (file) await readPhoto(file);
});

addEventListener("keydown", (event) => {
  const elsewhere = event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]");
  if (elsewhere || !$("dock").offsetHeight || !takesDice(table.state)) return;
  if (/^[1-6]$/.test(event.key)) {
    type([...typed, Number(event.key)]);
    $("score").focus();
  } else if (event.key === "Backspace") {
    type(typed.slice(0, -1));
  } else if (event.key === "Escape") {
    type([]);
  }
});

// The page scrolls a focused control clear of the dock, whatever the dock holds.
new ResizeObserver(() => {
  document.body.style.setProperty("--dock", `${$("dock").offsetHeight}px`);
}).observe($("dock"));
