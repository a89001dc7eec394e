// A throw's dice, which open the dialog that puts it right.
import { say } from "/wording/amend.js";
import { action, load } from "./api.js";
import { die, dieButton, scoringDice } from "./dice.js";
import { el } from "./dom.js";

export const openThrow = action(async (...about) => (await load("../shared/amend.js")).throwDialog(...about));

export const dieButtons = (thrown, choose, chosen) => el("div", { class: "dice" }, scoringDice(thrown).map((scoring, index) => {
  const face = thrown.dice[index];
  return dieButton(face, say(scoring ? "throw.scoring_die" : "throw.die", { face }), () => choose(index), {
    "data-key": `die-${thrown.id}-${index}`,
    "aria-pressed": chosen === undefined ? null : String(index === chosen),
  }, scoring);
}));

/** Nobody misreads a computer's dice. */
export const isComputers = (game, turn) => game.players.some((player) => player.id === turn.player && player.computer);

/** A throw's dice, each of which can be tapped to correct it. */
export const correctable = (game, turn, thrown) => (isComputers(game, turn)
  ? el("div", { class: "dice" }, scoringDice(thrown).map((scoring, index) => die(thrown.dice[index], scoring)))
  : dieButtons(thrown, (index) => openThrow(game, turn, thrown, index)));
