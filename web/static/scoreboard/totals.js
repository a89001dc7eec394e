// Everyone's total, in the order of play; once the game is over, the final standings.
import { say } from "/wording/board.js";
import { colour } from "../shared/colours.js";
import { $, el, fill, percent, points } from "../shared/dom.js";
import { fitted } from "../shared/fit.js";

function standings({ players, winner }) {
  const others = players.filter((_, seat) => seat !== winner).sort((one, other) => other.total - one.total);
  const place = (player) => 2 + others.findIndex(({ total }) => total === player.total);
  return [[players[winner], 1], ...others.map((player) => [player, place(player)])];
}

function row(state, player, place, chance) {
  const { target, opening_score: opening } = state.rules;
  const playing = player === state.players[state.winner === null ? state.current : state.winner];
  const bar = (value) => el("i", { style: { width: `${Math.max(0, value) / target * 100}%` } });
  const notes = place ? [] : [
    player.computer && say("totals.computer"),
    opening > 0 && !player.opened && say("totals.to_open", { points: opening }),
    player.first_zeros > 0 && say("totals.zeros", { zero: state.zero, count: player.first_zeros }),
    chance !== undefined && say("totals.chance", { chance: percent(chance) }),
  ].filter(Boolean);
  return el("li", { class: colour(player), "aria-current": playing && "true" },
    place && el("b", { class: "place", role: "img", "aria-label": say("totals.place", { place }) }, place),
    el("span", { class: "who" }, fitted(player.name, { class: "name" }), notes.length > 0 && el("small", {}, notes.join(" · "))),
    el("span", { class: "total" }, points(player.total)),
    el("span", { class: "track", role: "img", "aria-label": say("totals.of", { target }) },
      bar(player.total), playing && bar(state.turn_points)));
}

/** `chances` is each seat's chance of winning, if the table wants to see them. */
export function showTotals(state, chances) {
  const { players } = state;
  $("totals").classList.toggle("crowded", state.news.kind === "hot-dice");
  fill($("totals"), state.winner === null
    ? players.map((player, seat) => row(state, player, null, chances ? chances[seat] : undefined))
    : standings(state).map(([player, place]) => row(state, player, place)));
}
