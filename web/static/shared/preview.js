// Shows the new totals before an edit that changes a banked score or reaches beyond its own turn.
import { say } from "/wording/amend.js";
import { named } from "./colours.js";
import { el, points, sheet } from "./dom.js";

export const reachesFurther = (preview) => preview.changes_banked || preview.other_turns.length > 0 || preview.winner_changes;

function outcome(preview) {
  if (preview.winner !== null) return say("preview.wins", { name: preview.winner });
  return say(preview.winner_changes ? "preview.reopens" : "preview.next", { name: preview.next });
}

const row = (player) => el("tr", { "data-changes": player.after !== player.before && "" },
  el("th", { scope: "row" }, named(player)), el("td", {}, points(player.before)), el("td", {}, points(player.after)));

/** Resolves to whether people want the edit. */
export const isWanted = (preview) => new Promise((resolve) => {
  const count = preview.other_turns.length;
  const headings = ["player", "now", "after"].map((key) => el("th", { scope: "col" }, say(`preview.${key}`)));
  let wanted = false;
  sheet(say("preview.title"), [
    count > 0 && el("p", {}, say("preview.other_turns", { count })),
    el("table", { class: "preview" }, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, preview.totals.map(row))),
    el("p", { class: preview.winner_changes && "notice" }, outcome(preview)),
    el("button", { class: "primary" }, say("preview.submit")),
  ], () => {
    wanted = true;
  }).addEventListener("close", () => resolve(wanted));
});
