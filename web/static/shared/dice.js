// Dice faces, as pictures and as buttons.
import { button, el, svg } from "./dom.js";

export const FACES = [1, 2, 3, 4, 5, 6];
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]]; // on a 3×3 grid

export const die = (face, scoring = false) =>
  svg("svg", { class: scoring ? "die scoring" : "die", viewBox: "0 0 100 100", role: "img", "aria-label": face },
    svg("rect", { x: 2, y: 2, width: 96, height: 96, rx: 20 }),
    PIPS[face - 1].map((cell) =>
      svg("circle", { cx: 27 + 23 * (cell % 3), cy: 27 + 23 * Math.floor(cell / 3), r: face === 1 ? 12 : 9 })));

export const dieButton = (face, label, onclick, attributes = {}, scoring = false) =>
  button(die(face, scoring), onclick, { class: "die-button", "aria-label": label, ...attributes });

export const smallDice = (faces, scoring = []) =>
  el("span", { class: "dice small" }, faces.map((face, index) => die(face, scoring[index])));

/** `label(face)` names each of its buttons. */
export const facePicker = (label, pick) =>
  el("div", { class: "faces" }, FACES.map((face) => dieButton(face, label(face), () => pick(face))));

/** For each of `dice`, whether it is one of `some`. */
export function within(dice, some) {
  const left = [...some];
  return dice.map((face) => left.includes(face) && Boolean(left.splice(left.indexOf(face), 1)));
}

/** For each die of a throw, whether it is part of what scored. */
export const scoringDice = ({ dice, scored }) => within(dice, scored ? scored.combinations.flatMap((each) => each.dice) : []);
