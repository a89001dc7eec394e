// The scorekeeper's doubts: a question that is open, and the marks that it leaves on turns.
import { say } from "/wording/amend.js";
import { action, load } from "./api.js";
import { dieButton } from "./dice.js";
import { button, el } from "./dom.js";
import { picture, pictureOf } from "./picture.js";

/** A button for each answer; those that are a face are drawn as dice. `taken` is the one that counts. */
export function answers(list, choose, key, taken) {
  const controls = list.map(({ label, face }, index) => {
    const attributes = { "data-key": `${key}-${index}`, "data-taken": index === taken && "" };
    const name = index === taken ? say("mark.taken", { label }) : label;
    return face ? dieButton(face, name, () => choose(index), attributes)
      : button(label, () => choose(index), { ...attributes, "aria-label": name });
  });
  const isFace = (_, index) => list[index].face;
  return el("div", { class: "answers" },
    controls.some(isFace) && el("div", { class: "faces" }, controls.filter(isFace)),
    controls.filter((control, index) => !isFace(control, index)));
}

/** An edit on another screen can renumber a mark's answers, so the one that was tapped must still be there. */
const settle = action(async (game, kind, body) => {
  const { amender } = await load("../shared/amend.js");
  await amender(game, { mark: body.throw })(kind, body);
});

/** One tap confirms a mark or picks another explanation. One with no answers no longer fits the game. */
export function markCard(game, mark, heading = say("mark.title")) {
  const key = `mark-${game.id}-${mark.throw}`;
  return el("section", { class: "doubt" },
    el("h2", {}, heading),
    el("p", {}, mark.text),
    picture(pictureOf(game, mark.throw), say("mark.picture")),
    mark.answers.length
      ? answers(mark.answers, (answer) => settle(game, "pick", { throw: mark.throw, answer }), key, mark.taken)
      : button(say("throw.stray"), () => settle(game, "stray", { throw: mark.throw }), { class: "wide", "data-key": key }));
}
