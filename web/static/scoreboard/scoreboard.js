// The scoreboard: puts the live table on the page.
import { say } from "/wording/board.js";
import { chances } from "../coach/chances.js";
import { action, load, post } from "../shared/api.js";
import { tellApart } from "../shared/colours.js";
import { FACES, die } from "../shared/dice.js";
import { $, button, el, fill, toast } from "../shared/dom.js";
import { answers, markCard } from "../shared/doubt.js";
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

const answer = action((id, index) => post("/api/question", { id, answer: index }));
const drawn = new Map();
let told; // the game as it was last drawn
let coach; // its module, which only a device that wants advice loads

/** Draw a part only when what it shows has changed, so that its pictures and animations are left alone. */
function part(id, shows, draw) {
  const key = JSON.stringify(shows || null);
  if (drawn.get(id) === key) return;
  drawn.set(id, key);
  draw($(id), shows);
}

function showQuestion(node, question) {
  node.hidden = !question;
  fill(node, question && [
    el("h2", {}, question.text),
    picture(`/api/question/picture.jpg?id=${question.id}`, say("question.picture")),
    answers(question.answers, (index) => answer(question.id, index), `question-${question.id}`),
  ]);
  if (question) scrollTo(0, 0);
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

/** The latest mark is in view while its turn is, or while a win hangs on it. The rest are on the sheet. */
function showMarks(state) {
  const last = state.marks.at(-1);
  const near = last && (state.win_in_doubt || [null, state.turn && state.turn.id].includes(last.turn)) ? last : null;
  const count = state.marks.length - Number(Boolean(near));
  part("mark", near && [state.id, near, pictureOf(state, near.throw)], (node) => fill(node, near && markCard(state, near)));
  part("marked", count, (node) => fill(node, count > 0 && el("a", { class: "button wide", href: "/sheet" }, say("marks.count", { count }))));
}

function showCoach() {
  const wanted = switches.coach.get();
  if (wanted && coach === undefined) {
    coach = null;
    load("../coach/advice.js").then((module) => {
      coach = module;
      show();
    }, () => {
      coach = undefined;
    });
  }
  if (wanted && coach) coach.showAdvice($("verdict"), table, show);
  else fill($("verdict"));
  showChoices(wanted && coach ? coach.noteFor : undefined);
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
  part("question", table.status.question, showQuestion);
  part("seen", thrown && pictureOf(state, thrown.id), (node, source) => fill(node, picture(source, say("turn.picture"), { id: "picture" })));
  fill($("notices"), notices(table));
  showMarks(state);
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
