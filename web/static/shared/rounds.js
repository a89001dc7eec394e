// A game's turns as the columns and rows of a score sheet.
import { request } from "./api.js";

export const lastThrow = ({ turn }) => turn && turn.throws.at(-1);

/** Everyone who is seated or has a line on the sheet. */
export const everyone = (game) => [...game.players, ...game.departed.map((player) => ({ ...player, left: true }))];

/** For each round, a Map from a player's id to their turn. */
export function rounds(game) {
  const found = [];
  for (const turn of game.turns) {
    if (!found.length || found.at(-1).has(turn.player)) found.push(new Map());
    found.at(-1).set(turn.player, turn);
  }
  return found;
}

/** How many rounds come before an adjustment in its player's column. */
export function roundsBefore(game, { player, place }) {
  const last = game.turns.slice(0, place).filter((turn) => turn.player === player).at(-1);
  return last ? rounds(game).findIndex((round) => round.get(player) === last) + 1 : 0;
}

/** The game that came before this one, if that is among the latest. */
export async function gameBefore(id) {
  const { games } = await request("/api/games");
  return games.find((_, index) => index > 0 && games[index - 1].id === id);
}
