// Leads a new owner from the first picture to a test throw, a test press and a test sound.
import { say } from "/wording/setup.js";
import { action, leave, post, request, send } from "../shared/api.js";
import { die } from "../shared/dice.js";
import { $, el, fill } from "../shared/dom.js";
import { table } from "../shared/live.js";
import { saveArea, showArea } from "./area.js";
import { showPanel } from "./panel.js";
import { beginPause, endPause } from "./pause.js";

const REFRESH = 700;
const USUAL_DICE = 6;
let said;
let throwing = false;
let focused = false;

function write(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text; // or a screen reader would repeat it
}

function showFault(fault) {
  write("fault", fault ?? "");
  $("fault").hidden = !fault;
  for (const part of document.querySelectorAll(".needs-picture")) part.hidden = Boolean(fault);
  for (const part of document.querySelectorAll(".no-picture")) part.hidden = !fault;
}

function verdictOn(count, sure) {
  const wanted = table.state?.rules.dice ?? USUAL_DICE;
  if (!count) return say("throw.now", { wanted });
  if (count !== wanted) return say("throw.miscounted", { count, wanted });
  return say(sure ? "throw.sure" : "throw.unsure");
}

function showDice({ advice, faces, sure }) {
  const verdict = verdictOn(faces.length, sure);
  const news = JSON.stringify([advice, faces, verdict]);
  if (news === said) return;
  said = news;
  fill($("advice"), advice.map((line) => el("li", {}, line)));
  fill($("throw-result"), el("div", { class: "dice" }, faces.map((face) => die(face))), el("p", {}, verdict));
}

function show(camera) {
  showFault(camera.fault);
  showArea(camera.area);
  const testing = throwing && camera.paused; // a press may have resumed the game meanwhile
  $("test-throw").hidden = testing;
  $("throw-result").hidden = !testing;
  $("focus").hidden = camera.focus === "fixed";
  $("focus").disabled = camera.focus === "sweeping";
  write("focus-result", camera.focus === "fixed" ? "" : say(`light.${focused ? camera.focus : "ready"}`));
  if (camera.fault) return;
  if ($("view").complete) $("view").src = `/api/camera/view.jpg?at=${Date.now()}`;
  showDice(camera);
}

async function refresh() {
  try {
    if (!document.hidden) {
      showPanel(await send("/api/panel"));
      show(await send("/api/camera"));
    }
  } catch (error) {
    if (error.status === 401) return location.reload(); // another device has changed the PIN
    showFault(error.message);
  }
  setTimeout(refresh, REFRESH);
}

$("focus").onclick = action(async () => {
  await beginPause();
  focused = true;
  show(await post("/api/camera/focus"));
});
$("test-throw").onclick = action(async () => {
  await beginPause();
  throwing = true;
  show(await request("/api/camera"));
});
$("done").onclick = action(async () => {
  await saveArea();
  await endPause();
  await leave(table.state === null ? "/new" : "/");
});
refresh();
