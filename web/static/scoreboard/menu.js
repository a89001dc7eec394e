// The scoreboard's part of the menu: pause, this device's switches, and changes to the turn, the totals or the players.
import { say } from "/wording/board.js";
import { areChancesShown, toggleChances } from "../coach/chances.js";
import { action, load, post } from "../shared/api.js";
import { $, setting } from "../shared/dom.js";
import { table } from "../shared/live.js";

const EDITS = { "edit-players": "editPlayers", "set-turn": "setTurn", "set-score": "setThisScore", adjust: "adjust" };

export const switches = { coach: setting("coach", false), "stay-on": setting("awake", true) };
export const pause = action((paused) => post("/api/pause", { paused }));

export function showMenu() {
  const { state, status } = table;
  $("game-menu").hidden = !state;
  for (const [id, value] of Object.entries(switches)) $(id).setAttribute("aria-pressed", value.get());
  if (!state) return;
  $("pause").textContent = say(status.paused ? "menu.resume" : "menu.pause");
  $("chances").setAttribute("aria-pressed", areChancesShown());
  for (const id of ["edit-players", "set-turn"]) $(id).disabled = state.winner !== null;
  $("change-rules").hidden = state.winner !== null;
  $("set-score").disabled = state.winner !== null || Boolean(state.players[state.current].computer);
}

export function wireMenu(redraw) {
  for (const [id, value] of Object.entries(switches)) {
    $(id).onclick = () => {
      value.set(!value.get());
      redraw();
    };
  }
  $("pause").onclick = () => pause(!table.status.paused);
  $("chances").onclick = action(toggleChances);
  for (const [id, name] of Object.entries(EDITS)) $(id).onclick = action(async () => (await load("../scoreboard/edits.js"))[name]());
}
