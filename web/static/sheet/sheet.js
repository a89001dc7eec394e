// One game's page: its marks, its grid, the race and the review. Any game can be put right here.
import { say } from "/wording/sheet.js";
import { showChances, showReview } from "../coach/sheet.js";
import { adjustTotal, amend } from "../shared/amend.js";
import { action, request } from "../shared/api.js";
import { legend, race } from "../shared/chart.js";
import { tellApart } from "../shared/colours.js";
import { $, fill, toast, when } from "../shared/dom.js";
import { markCard } from "../shared/doubt.js";
import { follow, table, watch } from "../shared/live.js";
import { everyone, gameBefore, rounds } from "../shared/rounds.js";
import { showGrid } from "./grid.js";

let game;
let loads = 0;
let seen; // what the table held at the last load
let edited; // the reply to this page's last edit, which can be undone until play goes on

const fingerprint = ({ id, amendments, turn, marks }) => JSON.stringify([id, amendments, turn, marks]);
const isEditLast = () => Boolean(edited) && fingerprint(edited) === fingerprint(game);

function markHeading(mark) {
  const index = rounds(game).findIndex((round) => [...round.values()].some(({ id }) => id === mark.turn));
  const turn = game.turns.find(({ id }) => id === mark.turn);
  return turn && say("grid.turn", { name: turn.name, round: index + 1 });
}

function link(id, href) {
  $(id).hidden = !href;
  if (href) $(id).href = href;
}

function show() {
  const result = game.winner === null ? say("unfinished") : game.news.title;
  $("about").textContent = `${when(game.started)} · ${result}`;
  $("game").hidden = false;
  $("in-doubt").hidden = !game.win_in_doubt;
  $("hint").textContent = say(game.turns.length ? "hint" : "empty");
  $("undo").hidden = !isEditLast();
  $("recording").hidden = game.id !== table.state?.id || !game.turns.length;
  fill($("marks"), game.marks.map((mark) => markCard(game, mark, markHeading(mark))));
  showGrid($("grid"), game);
  fill($("race"), race(game), legend(game));
}

function showLinks({ id }) {
  link("its-rules", `/rules?game=${id}`);
  link("again", `/new?game=${id}`);
  gameBefore(id).then((before) => link("before", before && `/games/${before.id}`), () => {});
}

async function load() {
  const mine = ++loads;
  const id = $("about").dataset.game || table.state?.id;
  try {
    if (!id) throw Object.assign(new Error(say("no_game")), { status: 404 });
    const loaded = await request(`/api/games/${encodeURIComponent(id)}`);
    if (mine !== loads) return;
    if (loaded.id !== game?.id) showLinks(loaded);
    game = loaded;
    tellApart(everyone(game), show);
    show();
    showChances($("chances"), game);
    showReview($("review"), game);
  } catch (error) {
    if (mine !== loads) return;
    $("about").textContent = error.message;
    if (error.status === 404) $("game").hidden = true;
    else seen = null;
  }
}

/** The edit's version has this refused after any other move. */
async function undoEdit() {
  try {
    toast((await amend(game, "undo", {}, edited.version)).undone);
  } catch (error) {
    if (!error.stale) throw error;
    edited = null;
    show();
    throw new Error(say("undo_too_late"));
  }
}

$("adjust").onclick = () => adjustTotal(game);
$("undo").onclick = action(undoEdit);
// A link cannot ask for the PIN, so a request that is as private goes first.
$("recording").querySelector("a").onclick = action(async (event) => {
  event.preventDefault();
  await request("/api/camera");
  location.assign(event.target.href);
});
addEventListener("amended", ({ detail: { kind, reply } }) => {
  edited = kind === "undo" ? null : reply;
  load();
});
addEventListener("resize", () => game && showGrid($("grid"), game));
for (const event of ["history", "chances"]) follow(event, null, load);
watch(({ state, online }) => {
  const wanted = $("about").dataset.game;
  const now = online && (wanted && wanted !== state?.id ? "past" : `${state?.id} ${state?.version}`);
  if (state === undefined || now === seen) return;
  seen = now;
  if (online) load();
});
