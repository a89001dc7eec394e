// Line charts, and the race drawn as one: each player's total after each round.
import { say } from "/wording/sheet.js";
import { colour, named } from "./colours.js";
import { el, points, svg } from "./dom.js";
import { everyone, rounds, roundsBefore } from "./rounds.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [52, 10, 10, 20];

/** A name's initial. If another shares it, then also the first letter that tells the two apart: Gm and Gp. */
function badge(name, names) {
  const letters = [...name];
  const alike = names.map((other) => [...other]).filter((other) => other[0] === letters[0] && other.join("") !== name);
  if (!alike.length) return letters[0];
  const own = letters.find((letter, at) => letter !== " " && alike.every((other) => other[at] !== letter));
  return letters[0] + (own || names.indexOf(name) + 1);
}

/**
 * `series` is [{player, values}], where a value of null is left out. `levels` is
 * [{value, label, dashed}]. `end` is the caption of the last step.
 */
export function lineChart({ series, levels, label, end = "", width = 320, height = 190 }) {
  const all = [...series.flatMap(({ values }) => values), ...levels.map(({ value }) => value)].filter((value) => value !== null);
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const steps = Math.max(1, ...series.map(({ values }) => values.length - 1));
  const x = (step) => LEFT + step / steps * (width - LEFT - RIGHT);
  const y = (value) => TOP + (high - value) / (high - low) * (height - BOTTOM - TOP);
  const level = ({ value, label: text, dashed }) => [
    svg("line", { x1: LEFT, x2: width, y1: y(value), y2: y(value), class: dashed && "target" }),
    svg("text", { x: LEFT - 9, y: y(value) + 4, "text-anchor": "end" }, text),
  ];
  const names = series.map(({ player }) => player.name);
  const line = ({ player, values }) => {
    const spots = values.flatMap((value, step) => (value === null ? [] : [[x(step), y(value)]]));
    const [cx, cy] = spots.at(-1) || [];
    return spots.length > 0 && svg("g", { class: `${colour(player)} ${player.left ? "left" : ""}` },
      svg("polyline", { points: spots.join(" ") }), svg("circle", { cx, cy, r: 9 }),
      svg("text", { x: cx, y: cy + 3.2, "text-anchor": "middle" }, badge(player.name, names))); // colour is not the only sign
  };
  return svg("svg", { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    levels.map(level), svg("text", { x: width, y: height - 2, "text-anchor": "end" }, end), series.map(line));
}

/** `size` may give its `width` and `height`. */
export function race(game, size = {}) {
  const played = rounds(game).filter((round) => [...round.values()].some((turn) => turn.ending));
  const series = everyone(game).map((player) => {
    const totals = played.map((round) => round.get(player.id)).map((turn) => (turn && turn.ending ? turn.total : null));
    const joined = Math.max(0, totals.findIndex((total) => total !== null));
    const values = [...Array(joined).fill(null), 0, ...totals.slice(joined)];
    for (const each of game.adjustments) {
      if (each.player === player.id) values[Math.max(joined, roundsBefore(game, each))] = each.total;
    }
    return { player, values };
  });
  const { target } = game.rules;
  const best = Math.max(...series.flatMap(({ values }) => values));
  const top = [target / 4, target / 2].find((value) => value >= best && value % 100 === 0) || target; // an early race fills the chart too
  const levels = [0, top / 2, top].map((value) => ({ value, label: points(value), dashed: value === target }));
  return lineChart({ series, levels, label: say("chart.label"), end: say("chart.rounds", { count: played.length }), ...size });
}

export const legend = (game) => el("ul", { class: "legend" }, everyone(game).map((player) =>
  el("li", {}, named(player), " ", el("b", {}, points(player.total)), player.left && el("small", {}, ` ${say("chart.left")}`))));
