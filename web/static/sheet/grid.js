// The paper grid: a column for each player and a row for each round. A turn opens to its throws.
import { say } from "/wording/sheet.js";
import { giveTurn, handOverButton, setScore } from "../shared/amend.js";
import { colour } from "../shared/colours.js";
import { $, button, el, fill, points, sheet, signed } from "../shared/dom.js";
import { markCard } from "../shared/doubt.js";
import { everyone, rounds, roundsBefore } from "../shared/rounds.js";
import { correctable, isComputers } from "../shared/thrown.js";

const LONGEST_WORD = 20; // letters
let opened = null; // the turn whose dialog is open

const marksOn = (game, turn) => game.marks.filter((mark) => mark.turn === turn.id);

/** The dialog follows the game, and closes if its turn is no more. */
function showOpened(game) {
  const turn = game.id === opened.game && game.turns.find(({ id }) => id === opened.turn);
  if (!turn) return opened.dialog.close();
  fill(opened.content,
    el("ol", { class: "throws" }, turn.throws.map((thrown) => el("li", {}, correctable(game, turn, thrown)))),
    el("p", { class: "row outcome" }, el("span", {}, turn.story), el("b", {}, say("grid.after", turn))),
    marksOn(game, turn).map((mark) => markCard(game, mark)),
    !isComputers(game, turn) && [
      handOverButton(game, turn),
      game.players.length > 1 && button(say("grid.give_turn"), () => giveTurn(game, turn), { class: "wide", "data-key": "give-turn" }),
      button(say("grid.set_score"), () => setScore(game, turn), { class: "wide", "data-key": "set-score" }),
    ]);
}

function open(game, turn, round) {
  const content = el("div");
  opened = { game: game.id, turn: turn.id, content };
  showOpened(game);
  opened.dialog = sheet(say("grid.turn", { name: turn.name, round }), content);
  opened.dialog.addEventListener("close", () => {
    if (opened?.content === content) opened = null;
  });
}

function cell(game, turn, round) {
  if (!turn) return el("td");
  const marked = marksOn(game, turn).length > 0;
  const change = !turn.ending ? "…" : turn.ending === "zero" && !turn.change ? game.zero : signed(turn.change);
  const unseen = (text) => el("span", { class: "unseen" }, text);
  return el("td", {}, button([
    unseen(say("grid.turn", { name: turn.name, round })),
    el("small", { class: turn.ending && turn.change <= 0 && "loss" }, change),
    unseen(say("grid.total")),
    el("b", {}, points(turn.total)),
    marked && unseen(say("grid.marked")),
  ], () => open(game, turn, round), { "data-key": `turn-${turn.id}`, "data-ending": turn.ending, "data-marked": marked && "" }));
}

const adjustmentRow = (players, { player, change, total }) => el("tr", { class: "adjustment" },
  el("th", { scope: "row", "aria-label": say("grid.adjustment") }, "±"),
  players.map(({ id }) => el("td", {}, id === player && [el("small", { class: change < 0 && "loss" }, signed(change)), el("b", {}, points(total))])));

/** A long name is written smaller, and its column widens rather than break it. */
function heading(game, player) {
  const names = new Set([...game.turns.filter((turn) => turn.player === player.id).map(({ name }) => name), player.name]);
  const title = [...names].join(" / "); // everyone who has had this seat
  const letters = Math.max(...title.split(/[\s-]/).map((word) => word.length));
  return el("th", { scope: "col", class: colour(player), "data-endless": letters > LONGEST_WORD && "" },
    el("bdi", { class: "name", style: { fontSize: `clamp(.68rem, 100vw / var(--columns) / ${letters}, 1.05rem)` } }, title));
}

export function showGrid(node, game) {
  const players = everyone(game);
  const winner = game.players[game.winner];
  const row = (round, index) => el("tr", {}, el("th", { scope: "row" }, index + 1),
    players.map((player) => cell(game, round.get(player.id), index + 1)));
  const adjustments = game.adjustments.map((each) => ({ ...each, after: roundsBefore(game, each) }));
  const adjusted = (count) => adjustments.filter(({ after }) => after === count).map((each) => adjustmentRow(players, each));
  const scrolled = node.scrollLeft;
  node.style.setProperty("--columns", players.length);
  fill(node, el("table", { "aria-label": say("grid.title") },
    el("thead", {}, el("tr", {}, el("th", { scope: "col" }, el("span", { class: "unseen" }, say("grid.round"))),
      players.map((player) => heading(game, player)))),
    el("tbody", {}, adjusted(0), rounds(game).map((round, index) => [row(round, index), adjusted(index + 1)])),
    el("tfoot", {}, el("tr", {}, el("th", { scope: "row" }, el("span", { class: "unseen" }, say("grid.total"))),
      players.map((player) => el("td", { class: player === winner ? "winner" : player.left && "muted" }, points(player.total)))))));
  node.classList.toggle("scrolls", node.firstChild.offsetWidth > node.clientWidth);
  node.scrollLeft = scrolled;
  $("more-columns").hidden = !node.classList.contains("scrolls");
  $("more-columns").textContent = say("grid.more_columns", { count: players.length });
  if (opened) showOpened(game);
}
