// The card at the top of the scoreboard: whose turn it is, and what the last throw did.
import { say } from "/wording/board.js";
import { colour } from "../shared/colours.js";
import { die, scoringDice, smallDice } from "../shared/dice.js";
import { $, button, el, fill, points, signed } from "../shared/dom.js";
import { fitted } from "../shared/fit.js";
import { lastThrow } from "../shared/rounds.js";
import { correctable, isComputers, openThrow } from "../shared/thrown.js";

function band(state) {
  const player = state.players[state.current];
  const inPlay = state.turn && !state.turn.ending;
  return el("div", { class: `band ${colour(player)}` },
    fitted(say("turn.whose", player), {}, "h2"),
    inPlay && el("p", { class: "risk" }, el("b", { id: "turn-points" }, points(state.turn_points)), say("turn.at_risk")),
    el("p", { class: "next" }, player.computer ? say("turn.computer") : state.news.next));
}

function earlier(state) {
  const { turn } = state;
  const chips = turn.throws.slice(0, -1).reverse().map((thrown) => {
    const worth = thrown.scored ? signed(thrown.scored.points + thrown.bonus) : say("turn.miss");
    return el("li", {}, button([smallDice(thrown.dice, scoringDice(thrown)), worth], () => openThrow(state, turn, thrown), {
      "aria-label": say("turn.earlier_throw", { dice: thrown.dice, worth }),
      "data-key": `throw-${thrown.id}`,
      disabled: isComputers(state, turn),
    }));
  });
  if (turn.stolen) chips.push(el("li", { class: "carried" }, say(`turn.${turn.offer}`, { points: turn.stolen })));
  return chips.length > 0 && el("ol", { class: "earlier", "aria-label": say("turn.earlier") }, chips);
}

function felt(state) {
  const { news, turn } = state;
  const thrown = lastThrow(state);
  const over = state.winner !== null;
  return el("div", { class: "felt" },
    news.title && fitted(news.title, { class: "moment" }, over ? "h2" : "p"),
    thrown && !over && correctable(state, turn, thrown),
    news.text && el("p", { class: "why" }, news.text),
    news.winner && [el("p", {}, news.winner.text), el("div", { class: "dice" }, news.winner.dice.map((face) => die(face)))],
    state.win_in_doubt && el("p", { class: "in-doubt" }, say("turn.in_doubt")),
    thrown && !turn.ending && earlier(state),
    over && el("a", { class: "button by-hand", href: `/games/${state.id}`, "data-key": "sheet" }, say("turn.see_sheet")));
}

/** `isNews` is false when the page has only just opened, or is only drawn again. */
export function showTurn(state, isNews) {
  $("turn").dataset.kind = state.news.kind;
  $("turn").classList.toggle("news", isNews);
  fill($("turn"), state.winner === null && band(state), felt(state));
}
