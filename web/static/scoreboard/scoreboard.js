// The scoreboard: puts the live table on the page.
import { say } from "/wording/board.js";
import { chances } from "../coach/chances.js";
import { load } from "../shared/api.js";
import { tellApart } from "../shared/colours.js";
import { FACES, die } from "../shared/dice.js";
import { $, button, el, fill, toast } from "../shared/dom.js";
import { fit } from "../shared/fit.js";
import { table, watch } from "../shared/live.js";
import { picture, pictureOf } from "../shared/picture.js";
import { lastThrow } from "../shared/rounds.js";
import { showAsides } from "./asides.js";
import { stayAwake } from "./awake.js";
import { showChoices } from "./choices.js";
import { showDock } from "./dock.js";
import { pause, showMenu, switches, wireMenu } from "./menu.js";
import { showTotals } from "./totals.js";
import { showTurn } from "./turn.js";
import "./voice.js";

const drawn = new Map();
let told; // the game as it was last drawn
const modules = new Map();

/** A module that few tables need. It is null until it has loaded, and then the page is drawn again. */
function lazy(path) {
  if (!modules.has(path)) {
    modules.set(path, null);
    load(path).then((module) => {
      modules.set(path, module);
      show();
    }, () => modules.delete(path));
  }
  return modules.get(path);
}

/** Draw a part only when what it shows has changed, so that its pictures and animations are left alone. */
function part(id, shows, draw) {
  const key = JSON.stringify(shows || null);
  if (drawn.get(id) === key) return;
  drawn.set(id, key);
  draw($(id), shows);
}

function notices({ state, status }) {
  const notice = (text, kind = "") => el("p", { class: `notice ${kind}` }, text);
  return [
    status.paused && notice([el("span", {}, say("notice.paused")),
      button(say("menu.resume"), () => pause(false), { class: "by-hand", "data-key": "resume" })], "row"),
    status.camera_fault && status.camera_expected && notice(say("notice.camera", { fault: status.camera_fault })),
    status.refusal && notice(status.refusal.text),
    status.press_waits && notice(say(status.question ? "notice.press_waits_for_answer" : "notice.press_waits")),
    state.news.banner && notice(state.news.banner, "last-round"),
  ];
}

/** A question, or else the latest mark while its turn is in view or a win hangs on it. The other marks are on the sheet. */
function showDoubts(state, question) {
  const last = state.marks.at(-1);
  const cards = (question || last) && lazy("../shared/doubt.js");
  const near = cards && !question && (state.win_in_doubt || [null, state.turn && state.turn.id].includes(last.turn)) ? last : null;
  const count = state.marks.length - Number(Boolean(near));
  part("question", cards && question, (node, shown) => {
    node.hidden = !shown;
    fill(node, shown && cards.questionCard(question));
    if (shown) scrollTo(0, 0);
  });
  part("mark", near && [state.id, near, pictureOf(state, near.throw)], (node) => fill(node, near && cards.markCard(state, near)));
  part("marked", count, (node) => fill(node, count > 0 && el("a", { class: "button wide", href: "/sheet" }, say("marks.count", { count }))));
}

function showCoach() {
  const coach = switches.coach.get() && lazy("../coach/advice.js");
  if (coach) coach.showAdvice($("verdict"), table, show);
  else fill($("verdict"));
  showChoices(coach ? coach.noteFor : undefined);
}

function showGame(state) {
  const thrown = lastThrow(state);
  tellApart(state.players, () => {
    drawn.clear();
    show();
  });
  const game = JSON.stringify({ ...state, version: null }); // an import raises the version too, and is no news
  const isNews = told !== undefined && told !== game;
  told = game;
  part("turn", game, () => showTurn(state, isNews));
  if (isNews && state.undone) toast(state.undone);
  if (isNews) dispatchEvent(new Event("news"));
  const odds = chances(table, show);
  part("totals", [game, odds], () => showTotals(state, odds));
  part("seen", thrown && pictureOf(state, thrown.id), (node, source) => fill(node, picture(source, say("turn.picture"), { id: "picture" })));
  fill($("notices"), notices(table));
  showDoubts(state, table.status.question);
  showCoach();
  showAsides(state, show);
}

/** With a camera, the way to a first game leads through its set-up. */
function showWelcome({ state, status }) {
  $("welcome").hidden = state !== null;
  for (const link of document.querySelectorAll("[data-with-camera]")) link.hidden = !status.camera_expected;
  for (const link of document.querySelectorAll("[data-no-camera]")) link.hidden = Boolean(status.camera_expected);
}

function show() {
  const { state, status, online } = table;
  const activity = online === false ? "offline" : status.table;
  $("table-state").dataset.state = activity;
  $("table-state").textContent = say(`activity.${activity}`);
  showWelcome(table);
  $("game").hidden = !state;
  stayAwake(switches["stay-on"].get() && online && state && state.winner === null);
  showDock();
  showMenu();
  if (state) showGame(state);
  dispatchEvent(new Event("drawn"));
  fit();
}

fill($("welcome-dice"), FACES.map((face) => die(face, face === 1 || face === 5)));
wireMenu(show);
watch(show);
