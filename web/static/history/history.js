// Past games and what can be done with each, the regulars, and import.
import { say } from "/wording/history.js";
import { action, leave, post, request } from "../shared/api.js";
import { named } from "../shared/colours.js";
import { $, button, el, fill, points, sheet, when } from "../shared/dom.js";
import { showFigures } from "./figures.js";

let next = null;

function outcome({ id, winner, players, solo }, current) {
  if (winner === null) return say(id === current ? "games.on_table" : "games.unfinished");
  return say(solo ? "games.finished_alone" : "games.won", players[winner]);
}

function gameRow(game, current) {
  const standings = () => el("ul", { class: "standings" }, game.players.map((player) =>
    el("li", {}, named(player), el("b", {}, points(player.total)))));
  // The table may hold another game by now, so it is always told which one is meant.
  const resume = action(async () => {
    await post(`/api/games/${game.id}/resume`);
    await leave("/");
  });
  const remove = () => sheet(say("games.delete_title"), [
    standings(),
    el("p", {}, say("games.delete_detail", { when: when(game.started) })),
    el("button", { class: "danger wide" }, say("games.delete_confirm")),
  ], async () => {
    await request(`/api/games/${game.id}`, "DELETE");
    $(game.id).remove();
    await Promise.all([showStats(), $("games").children.length || showGames()]);
  });
  const own = (name) => ({ "data-key": `${name} ${game.id}`, "aria-describedby": `about-${game.id} date-${game.id}` });
  const link = (name, href) => el("a", { class: "button", href, ...own(name) }, say(`games.${name}`));
  return el("li", { class: "card", id: game.id },
    el("h3", { id: `about-${game.id}` }, outcome(game, current)),
    el("div", { class: "heading" },
      el("small", { id: `date-${game.id}` }, when(game.started)),
      button(say("games.delete"), remove, { class: "quiet danger", ...own("delete") })),
    standings(),
    el("div", { class: "ways" },
      game.winner === null && button(say("games.resume"), resume, own("resume")),
      link("sheet", `/games/${game.id}`),
      link("rules", `/rules?game=${game.id}`),
      link("again", `/new?game=${game.id}`)));
}

async function showGames(before) {
  const page = await request(before ? `/api/games?before=${before}` : "/api/games");
  if (!before) fill($("games"), !page.games.length && el("li", { class: "muted" }, say("games.none")));
  $("games").append(...page.games.map((game) => gameRow(game, page.current)));
  ({ next } = page);
  $("older").hidden = next === null;
}

function regularRow(regular) {
  const forget = action(async () => {
    await post("/api/regulars/forget", { name: regular.name });
    await showStats();
  });
  return el("li", {}, named(regular),
    button(say("regulars.forget"), forget, { class: "quiet danger", "aria-label": say("regulars.forget_whom", regular) }));
}

async function showStats() {
  const stats = await request("/api/stats");
  const colours = new Map(stats.players.map(({ name, colour }) => [name, colour]));
  showFigures(stats, (name) => ({ name, colour: colours.get(name) }));
  fill($("regulars"), stats.regulars.map(regularRow));
  $("regulars-card").hidden = !stats.regulars.length;
}

const refresh = () => Promise.all([showGames(), showStats()]);

$("older").onclick = action(() => showGames(next));
$("choose-backup").onclick = () => $("backup").click();
$("backup").onchange = action(async () => {
  const [file] = $("backup").files;
  $("backup").value = "";
  if (!file) return;
  const tell = (text, kind = "") => Object.assign($("imported"), { textContent: text, className: kind });
  tell(say("copy.importing"));
  $("choose-backup").disabled = true;
  try {
    const { added, remarks = [] } = await post("/api/import", file);
    const said = added ? [say("copy.imported", { count: added }), ...remarks] : remarks;
    tell(said.join(" ") || say("copy.nothing_new"));
  } catch (error) {
    tell(error.message, "problem");
  }
  $("choose-backup").disabled = false;
  await refresh();
});
action(refresh)();
