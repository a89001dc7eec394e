// What the TV adds to the scoreboard: the race, the last turns, the code to join, and a show for big moments.
import { request } from "../shared/api.js";
import { race } from "../shared/chart.js";
import { colour } from "../shared/colours.js";
import { $, el, fill, signed } from "../shared/dom.js";
import { fit, fitted } from "../shared/fit.js";
import { isOnTable, table } from "../shared/live.js";
import { rounds } from "../shared/rounds.js";

const LAST_TURNS = 5;
const SPARKS = { win: 60, "hot-dice": 36, "last-die": 24, steal: 24 };
const CHART_UNITS = 12; // to the rem, which makes its type as large as the page's small print
const LEAST_ROOM = 7; // rem, for the race and the last turns
let game = null; // with all its turns
let loadedAt; // the table's version
let loading = false;

const rem = () => Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
const crowd = (count) => (count <= 4 ? "few" : count <= 8 ? "some" : "many");

function showPast() {
  if (!game || !isOnTable(game)) {
    fill($("last-turns"));
    fill($("race"));
    return;
  }
  const ended = rounds(game).flatMap((round) => [...round.values()]).filter((turn) => turn.ending);
  fill($("last-turns"), ended.slice(-LAST_TURNS).reverse().map((turn) => el("li", { class: colour(turn) },
    fitted(turn.name), el("b", { class: turn.change <= 0 && "loss" }, turn.ending === "zero" && !turn.change ? game.zero : signed(turn.change)))));
  fit($("last-turns"));
  const list = $("last-turns");
  while (list.lastChild && list.scrollHeight > list.clientHeight + 1) list.lastChild.remove();
  const unit = rem() / CHART_UNITS;
  const [width, height] = [$("race").clientWidth / unit, $("race").clientHeight / unit];
  fill($("race"), height > 0 && race(game, { width, height }));
}

/** Any change may rewrite an earlier turn, even if it leaves every total as it was. One request is out at a time. */
async function loadPast() {
  showPast();
  if (loading || !table.state || table.state.version === loadedAt) return;
  const { id, version } = table.state;
  loading = true;
  const loaded = await request(`/api/games/${id}`).catch(() => null);
  loading = false;
  if (!loaded) return; // the next drawing asks again
  game = loaded;
  loadedAt = version;
  loadPast();
}

/** The glow and the sparks stay behind the cards. Only a win's confetti falls in front of them. */
function celebrate(kind) {
  const spark = (_, index) => el("i", {
    class: `colour-${index % 8}`,
    style: { left: `${Math.random() * 100}%`, animationDelay: `${Math.random() * (kind === "win" ? 3 : 0.8)}s` },
  });
  const sparks = Array.from({ length: SPARKS[kind] || 0 }, spark);
  fill($("show"), el("div", { "data-kind": kind }, kind !== "win" && sparks), kind === "win" && el("div", { class: "confetti" }, sparks));
}

/** The race gives way to a question, a mark or many notices. If they still do not fit, they shrink. */
function makeRoom() {
  const [{ dataset }, play] = [$("game"), $("play")];
  play.style.zoom = "";
  dataset.full = dataset.asking === "true" || dataset.marked === "true";
  if (getComputedStyle($("game")).display !== "grid") return; // a narrow window scrolls instead
  fit(play);
  if ($("more").clientHeight < LEAST_ROOM * rem()) dataset.full = true;
  for (let zoom = 0.95; play.scrollHeight > play.clientHeight + 1 && zoom > 0.5; zoom -= 0.05) play.style.zoom = zoom;
}

function show() {
  const { state, status } = table;
  const begun = Boolean(state && (state.turn || status.question));
  const home = $(begun ? "corner" : state ? "lobby" : "welcome-join");
  if ($("join").parentNode !== home) home.append($("join"));
  if (!state) return;
  const count = state.players.length;
  Object.assign($("game").dataset, { crowd: crowd(count), begun, asking: Boolean(status.question), marked: $("mark").hasChildNodes() });
  $("totals").style.setProperty("--rows", count > 8 ? Math.ceil(count / 2) : count);
  $("standings").hidden = state.winner === null;
  makeRoom();
  loadPast();
}

addEventListener("news", () => celebrate(table.state.news.kind));
addEventListener("drawn", show);
addEventListener("resize", show);
show();
fit();
