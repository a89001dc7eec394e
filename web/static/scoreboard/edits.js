// The menu's changes to the game: a score, whose turn it is, a total, and the players.
import { say } from "/wording/amend.js";
import { adjustTotal, amender, askScore, setScore } from "../shared/amend.js";
import { named } from "../shared/colours.js";
import { button, el, fill, sheet } from "../shared/dom.js";
import { table } from "../shared/live.js";
import { seatEditor } from "../shared/seats.js";

/** A turn that has not begun has no id, so it is known by its player and the turn before it. */
export function setThisScore() {
  const asked = table.state;
  if (asked.turn && !asked.turn.ending) return setScore(asked, asked.turn);
  const player = asked.players[asked.current];
  const lastEnded = ({ turn }) => (turn && turn.ending ? turn.id : null);
  let isOver = false;
  const send = amender(asked, { now: true }, (now) => {
    isOver = now.players[now.current].id !== player.id || ![null, lastEnded(asked)].includes(lastEnded(now));
    if (isOver) throw turnOver();
    if (now.turn && !now.turn.ending) about.textContent = say("score.in_play", { name: player.name, points: now.turn_points });
  });
  const turnOver = () => new Error(say("score.turn_over", player));
  const about = askScore(0, say("score.ends_turn", player), (points) => (isOver ? Promise.reject(turnOver()) : send("score", { points })));
}

export function setTurn() {
  const seats = el("div", { class: "seats" });
  const draw = ({ players, current }) => fill(seats, players.map((player, seat) =>
    button(named(player), () => dialog.attempt(() => send("turn", { player: player.id })), { disabled: seat === current })));
  const send = amender(table.state, { now: true }, draw);
  draw(table.state);
  const dialog = sheet(say("turn.title"), [el("p", { class: "muted" }, say("turn.hint")), seats]);
}

export function editPlayers() {
  const editor = seatEditor(table.state.players);
  const send = amender(table.state, {}, ({ players }) => editor.follow(players));
  sheet(say("players.title"), [editor.node, el("button", { class: "primary" }, say("players.save"))],
    () => send("players", { players: editor.answered() }));
}

export const adjust = () => adjustTotal(table.state);
