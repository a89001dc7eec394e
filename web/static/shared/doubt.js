// The card of a doubt. An open question and a mark on a turn look and work alike.
import { say } from "/wording/amend.js";
import { action, load, post } from "./api.js";
import { FACES, die, dieButton, smallDice, within } from "./dice.js";
import { button, el, points, same, sheet } from "./dom.js";
import { move } from "./live.js";
import { picture, pictureOf } from "./picture.js";

const sorted = (dice) => [...dice].sort();
const without = (dice, taken) => dice.filter((_, index) => !within(dice, taken)[index]);

/**
 * `doubt` is a question or a mark, as the server gives it. `choose(number)` picks one of its answers,
 * and `setDice(dice)` gives dice that no answer has.
 */
function card(doubt, key, photo, choose, setDice) {
  const answers = doubt.answers.map((answer, number) => ({ ...answer, number, dice: sorted(answer.dice || []) }));
  const taken = answers[doubt.taken];
  const pick = action((answer) => choose(answer.number));
  const answerWith = (dice) => answers.find((answer) => same(answer.dice, sorted(dice)));
  const control = (answer, content, attributes = {}) => button(content, () => pick(answer), {
    "aria-label": `${answer.label}, ${answer.worth}`, "data-key": `${key}-${answer.number}`, ...attributes,
  });

  /** Any face for one die, or none. */
  function change(others, face) {
    const option = (dice, label, content) => {
      const answer = answerWith(dice);
      const send = () => dialog.attempt(() => (answer ? choose(answer.number) : setDice(dice)));
      return button([content, answer && el("small", {}, points(answer.points))], send, { "aria-label": label });
    };
    const dialog = sheet(say("throw.die_title", { face }), el("div", { class: "answers" },
      el("div", { class: "faces" }, FACES.map((each) => option([...others, each], say("throw.face", { face: each }), die(each)))),
      option(others, say("mark.leave_out"), say("mark.leave_out"))));
  }

  // Where the doubt is whether a die counts, one tap takes it out or puts it in.
  const counted = within(taken.dice, taken.scoring).map((scoring, index) => {
    const face = taken.dice[index];
    const others = without(taken.dice, [face]);
    const fewer = others.length > 0 && !taken.face && answerWith(others);
    const label = say(fewer ? "mark.take_out" : "throw.die", { face });
    return dieButton(face, label, () => (fewer ? pick(fewer) : change(others, face)), {
      "data-key": `${key}-die-${index}`, "data-doubted": index === taken.dice.lastIndexOf(taken.face) && "",
    }, scoring);
  });
  const more = doubt.offered.map((number) => answers[number])
    .find(({ dice, face }) => !face && dice.length > taken.dice.length && without(taken.dice, dice).length === 0);
  const uncounted = more && without(more.dice, taken.dice).map((face, index) =>
    dieButton(face, say("mark.put_in", { face }), () => pick(more), { "data-key": `${key}-more-${index}`, "data-uncounted": "" }));

  const faces = answers.filter(({ face }) => face).sort((one, other) => one.face - other.face);
  const others = doubt.offered.map((number) => answers[number]).filter((answer) => answer !== taken && !answer.face);
  const hasDice = counted.length > 0 || more;
  const differs = (answer) => answer.dice.length > 0 && !same(answer.dice, taken.dice);
  return [
    el("p", { class: "reading" }, doubt.text),
    picture(photo, say("mark.picture")),
    hasDice && el("div", { class: "dice" }, counted, uncounted),
    el("div", { class: "answers" },
      control(taken, [say("mark.right"), el("small", {}, taken.worth)], { class: "primary", "aria-label": null }),
      hasDice && el("p", { class: "muted" }, say(taken.face ? "mark.faces_hint" : "mark.hint")),
      faces.length > 0 && el("div", { class: "faces" }, faces.map((answer) =>
        control(answer, [die(answer.face), el("small", {}, points(answer.points))], { "data-key": `${key}-face-${answer.face}` }))),
      others.map((answer) => control(answer, [
        differs(answer) ? smallDice(answer.dice, within(answer.dice, answer.scoring)) : answer.label,
        " ", el("small", {}, answer.worth),
      ]))),
  ];
}

/** Typed dice stand for those in question. */
export const questionCard = (question) => [
  card(question, `question-${question.id}`, `/api/question/picture.jpg?id=${question.id}`,
    (answer) => post("/api/question", { id: question.id, answer }), (dice) => move("throw", { dice })),
  el("p", { class: "by-button muted" }, say("mark.by_button")),
];

/** A mark with no answers no longer fits the game. */
export function markCard(game, mark, heading = null) {
  const key = `mark-${game.id}-${mark.throw}`;
  const photo = pictureOf(game, mark.throw);
  // An edit on another screen can renumber a mark's answers, so the one that was tapped must still be there.
  const settle = async (kind, body = {}) => {
    const { amender } = await load("../shared/amend.js");
    await amender(game, { mark: mark.throw })(kind, { throw: mark.throw, ...body });
  };
  return el("section", { class: "doubt" },
    heading && el("h2", {}, heading),
    mark.answers.length ? card(mark, key, photo, (answer) => settle("pick", { answer }), (dice) => settle("correct", { dice })) : [
      el("p", {}, mark.text),
      picture(photo, say("mark.picture")),
      button(say("throw.stray"), action(() => settle("stray")), { class: "wide", "data-key": key }),
    ]);
}
