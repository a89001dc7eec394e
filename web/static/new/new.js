// The new-game page: players, rules, start. The editor of rules lies behind #rules.
// With ?change, it changes the rules of the game on the table instead.
import { say } from "/wording/new.js";
import { amender } from "../shared/amend.js";
import { action, leave, post, request } from "../shared/api.js";
import { $, button, el, fill, same, sheet, toast } from "../shared/dom.js";
import { draft } from "../shared/leaving.js";
import { watch } from "../shared/live.js";
import { seatEditor } from "../shared/seats.js";
import { isSameName, wholeNumber } from "../shared/typed.js";
import { rulesEditor } from "./editor.js";

const given = JSON.parse($("new-game").dataset.given);
let { named } = given;
let started = false;
let picked = null; // the name of the choice that the rules in the editor began as
let cameFromForm = false;

// The Name field always says what the rules in the editor will be saved as, so the two are kept together.
const kept = draft("new-game", () => [location.search, given.players, given.preview.rules], () =>
  !started && { players: seats.players(), shuffle: $("shuffle").checked, picked, rules: editor.typedRules(), name: $("name").value });
// A link to a past game's rules asks for just those. A reload and Back ask for what was typed.
const isByLink = location.search && performance.getEntriesByType("navigation")[0]?.type === "navigate";
const unfinished = !isByLink && kept;
const { players } = unfinished || given;
const seats = seatEditor(players.length ? players : [{ name: "" }, { name: "" }], { headStarts: true });

const choices = () => [...named, given.standard, ...given.published];
const namesake = () => named.find(({ name }) => isSameName(name, $("name").value));

function choiceWith(rules) {
  const fits = choices().filter((choice) => same(choice.rules, rules));
  return fits.find(({ name }) => name === picked) ?? fits[0];
}

function showChoice({ rules, summary }) {
  const chosen = choiceWith(rules);
  const option = (choice) => el("option", { value: choices().indexOf(choice), selected: choice === chosen }, choice.name);
  fill($("choice"),
    !chosen && el("option", { value: "", selected: true }, say("changed")),
    named.length > 0 && el("optgroup", { label: say("ours") }, named.map(option)),
    option(given.standard),
    el("optgroup", { label: say("published") }, given.published.map(option)));
  $("summary").textContent = summary;
  fill($("about"), chosen?.note, chosen?.source && el("a", { href: chosen.source, target: "_blank", rel: "noreferrer" }, say("source", chosen)));
}

const editor = rulesEditor(given.preview, given.tables, showChoice);

function showName() {
  $("save").textContent = say(namesake() ? "editor.replace" : "editor.save");
  $("forget").disabled = !namesake();
}

/** Only the family's own rules bring their name along. Any name that was typed before goes. */
function pick(choice) {
  picked = choice?.name;
  $("name").value = named.includes(choice) ? choice.name : "";
  showName();
}

function showStep() {
  const editing = location.hash === "#rules";
  if (editing !== $("editor").hidden) return;
  $("editor").hidden = !editing;
  $("new-game").hidden = editing;
  scrollTo(0, 0);
  $(editing ? "editor" : "new-game").querySelector("h1").focus();
}

/** The rules, or else the editor opens at the field that is wrong. */
const checked = () => editor.check().catch((error) => {
  if (error.field) {
    location.hash = "#rules";
    showStep();
    editor.point(error.field);
  }
  throw error;
});

async function changeNamed(path, body) {
  ({ named } = await post(path, body));
  pick(namesake());
  await editor.look();
}

/** Resolves to whether an answer was given, once its work is done. `other` is a second answer, as [label, work]. */
function ask(title, text, yes, work, other) {
  let answered = false;
  const answer = (act) => async () => {
    await act();
    answered = true;
  };
  const dialog = sheet(title, [
    el("p", {}, text),
    other && button(other[0], () => dialog.attempt(answer(other[1])), { class: "wide" }),
    el("button", { class: "primary" }, yes),
  ], answer(work));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(answered)));
}

/** Resolves to false if people cancel. The server knows whether the name is taken, and then they are asked. */
async function saveRules(rules, replace, otherAnswer) {
  const name = $("name").value;
  try {
    await changeNamed("/api/rules", { name, rules, replace });
    return true;
  } catch (error) {
    if (!error.taken) throw error;
    ({ named } = await request("/api/rules"));
    showName();
    return ask(say("editor.replace_title", { name: error.taken }), error.message, say("editor.replace"),
      () => changeNamed("/api/rules", { name, rules }), otherAnswer);
  }
}

/** The rules to play by, saved under the name in the field if there is one. Null if people cancel. */
async function finishedRules() {
  const rules = await checked();
  if (!$("name").value.trim() || same(namesake()?.rules, rules)) return rules;
  return await saveRules(rules, false, [say("editor.only_now"), () => pick(null)]) ? rules : null;
}

const start = (rules) => post("/api/games", {
  players: seats.players().map(({ name, computer }) => ({ name, computer })),
  head_starts: seats.players().map(({ headStart }) => wholeNumber(headStart?.trim() || "0")),
  rules,
  shuffle: $("shuffle").checked,
});

const changeRules = given.changing && amender(given.changing, {}, ({ rules }) => {
  if (!same(rules, given.changing.rules)) editor.set(rules);
  given.changing.rules = rules;
});

const submitted = (work) => (event) => {
  event.preventDefault();
  work();
};

$("shuffle").checked = Boolean(unfinished?.shuffle);
$("seats").append(seats.node);
// Enter goes on to the next name. It starts the game only from the last, and never a game for one.
$("seats").onkeydown = (event) => {
  const fields = [...$("seats").querySelectorAll(".seat input, input.under-seat")];
  if (event.key !== "Enter" || event.isComposing || !fields.includes(event.target)) return;
  const next = fields[fields.indexOf(event.target) + 1];
  if (!next && seats.players().length > 1) return;
  event.preventDefault();
  (next ?? $("seats").querySelector(".tiles button")).focus(); // "Add a player"
};
$("choice").onchange = () => {
  if (!$("choice").value) return;
  const choice = choices()[$("choice").value];
  pick(choice);
  editor.set(choice.rules);
};
$("name").oninput = showName;
$("keep").onsubmit = submitted(action(async () => {
  const name = $("name").value;
  if (await saveRules(await checked(), Boolean(namesake()))) toast(say("editor.saved", { name }));
}));
$("forget").onclick = () => {
  const { name } = namesake();
  ask(say("editor.forget_title", { name }), say("editor.forget_text"), say("editor.forget"), () => changeNamed("/api/rules/forget", { name }));
};
$("done").onclick = action(async () => {
  if (!await finishedRules()) return;
  if (cameFromForm) history.back();
  else location.hash = "";
});
$("new-game").onsubmit = submitted(action(async () => {
  $("problem").textContent = "";
  const rules = await finishedRules();
  if (!rules) return;
  try {
    await (given.changing ? changeRules("rules", { rules }) : start(rules));
  } catch (error) {
    $("problem").textContent = error.message;
    return;
  }
  started = true;
  await leave("/");
}));
addEventListener("hashchange", () => {
  cameFromForm = true;
  showStep();
});
watch(({ state }) => {
  $("in-progress").hidden = Boolean(given.changing) || state?.winner !== null;
});
if (unfinished) {
  ({ picked } = unfinished);
  $("name").value = unfinished.name;
  showName();
  editor.set(unfinished.rules);
} else {
  pick(choiceWith(given.preview.rules));
}
showStep();
