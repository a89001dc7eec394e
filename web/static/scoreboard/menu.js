// The scoreboard's part of the menu: pause, this device's switches, and changes to the turn, the totals or the players.
import { say as sayAmend } from "/wording/amend.js";
import { say } from "/wording/board.js";
import { areChancesShown, toggleChances } from "../coach/chances.js";
import { adjustTotal, amender, askScore, setScore } from "../shared/amend.js";
import { action, post } from "../shared/api.js";
import { named } from "../shared/colours.js";
import { $, button, el, fill, setting, sheet } from "../shared/dom.js";
import { table } from "../shared/live.js";
import { seatEditor } from "../shared/seats.js";

export const switches = { coach: setting("coach", false), "stay-on": setting("awake", true) };
export const pause = action((paused) => post("/api/pause", { paused }));

/** A turn that has not begun has no id, so it is known by its player and the turn before it. */
function setThisScore() {
  const asked = table.state;
  if (asked.turn && !asked.turn.ending) return setScore(asked, asked.turn);
  const player = asked.players[asked.current];
  const lastEnded = ({ turn }) => (turn && turn.ending ? turn.id : null);
  let isOver = false;
  const send = amender(asked, { now: true }, (now) => {
    isOver = now.players[now.current].id !== player.id || ![null, lastEnded(asked)].includes(lastEnded(now));
    if (isOver) throw turnOver();
    if (now.turn && !now.turn.ending) about.textContent = sayAmend("score.in_play", { name: player.name, points: now.turn_points });
  });
  const turnOver = () => new Error(sayAmend("score.turn_over", player));
  const about = askScore(0, sayAmend("score.ends_turn", player), (points) => (isOver ? Promise.reject(turnOver()) : send("score", { points })));
}

function setTurn() {
  const seats = el("div", { class: "seats" });
  const draw = ({ players, current }) => fill(seats, players.map((player, seat) =>
    button(named(player), () => dialog.attempt(() => send("turn", { player: player.id })), { disabled: seat === current })));
  const send = amender(table.state, { now: true }, draw);
  draw(table.state);
  const dialog = sheet(sayAmend("turn.title"), [el("p", { class: "muted" }, sayAmend("turn.hint")), seats]);
}

function editPlayers() {
  const editor = seatEditor(table.state.players);
  const send = amender(table.state, {}, ({ players }) => editor.follow(players));
  sheet(sayAmend("players.title"), [editor.node, el("button", { class: "primary" }, sayAmend("players.save"))],
    () => send("players", { players: editor.answered() }));
}

export function showMenu() {
  const { state, status } = table;
  $("game-menu").hidden = !state;
  if (!state) return;
  $("pause").textContent = say(status.paused ? "menu.resume" : "menu.pause");
  for (const [id, value] of Object.entries(switches)) $(id).setAttribute("aria-pressed", value.get());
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
  $("edit-players").onclick = editPlayers;
  $("set-turn").onclick = setTurn;
  $("adjust").onclick = () => adjustTotal(table.state);
  $("set-score").onclick = setThisScore;
}
