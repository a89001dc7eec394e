// The coach on the scoreboard: the choice most likely to win, its reason, and a note for each keep.
import { say } from "/wording/coach.js";
import { request } from "../shared/api.js";
import { el, fill, percent, same } from "../shared/dom.js";

let advice = null;
let askedAt = null;
let refusal = null; // why there is no advice under this game's rules

function route({ turn, offer, winner, players, current }) {
  if (winner !== null || players[current].computer) return null;
  if (turn && !turn.ending) return "/api/game/advice";
  return offer && "/api/game/advice/offer";
}

function ask(path, table, redraw) {
  askedAt = table.state.version;
  request(path).then((answer) => {
    if (!table.state || answer.version !== table.state.version) return;
    advice = answer;
    redraw();
  }, (error) => {
    if (!error.cannot) askedAt = null;
    else if (table.state) {
      refusal = { text: error.message, rules: table.state.rules };
      redraw();
    }
  });
}

function headline(win) {
  if (win.action === "bank") return say("advice.bank", win);
  return say(win.keep.length ? "advice.keep" : "advice.throw", win);
}

/** Fill `node` with the advice for the table as it stands. `redraw` is called when that arrives. */
export function showAdvice(node, table, redraw) {
  const path = route(table.state);
  if (advice && advice.version !== table.state.version) advice = null;
  if (path && askedAt !== table.state.version) ask(path, table, redraw);
  if (refusal && same(refusal.rules, table.state.rules)) return fill(node, el("p", { class: "advice" }, refusal.text));
  fill(node, advice && el("p", { class: "advice", id: "advice" }, el("b", {}, headline(advice.win)), " ", advice.win.reason));
}

/** What follows from throwing on with this keep, once `showAdvice` has the advice. */
export function noteFor({ dice }) {
  const choice = advice && advice.choices && advice.choices.find(({ action, keep }) => action === "throw" && keep.join() === dice.join());
  if (!choice) return null;
  const zero = percent(choice.zero_chance);
  return choice.win_chance === undefined || !advice.win.reliable
    ? say("advice.note_alone", { zero, expected: choice.expected })
    : say("advice.note", { zero, chance: percent(choice.win_chance, 1) });
}
