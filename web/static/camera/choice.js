// Lists the attached cameras, and takes the choice. Only the chosen one is ever switched on.
import { say } from "/wording/camera.js";
import { action, post, send } from "../shared/api.js";
import { $, button, el, fill, same } from "../shared/dom.js";

const REFRESH = 2000; // ms, so that a camera shows up soon after it is plugged in
let listed; // the cameras for which there are tiles
let offered = false;

const choose = action(async (id) => {
  await post("/api/system", { camera: id });
  show(await send("/api/cameras"));
});

const tile = ({ id, name }) =>
  button(el("bdi", {}, name), () => choose(id), { "data-key": `camera-${encodeURIComponent(id)}`, "data-id": id });

function show({ cameras, chosen, in_use: inUse, fixed }) {
  const box = $("choice");
  box.hidden = fixed;
  if (!inUse && cameras.length && !offered) {
    box.open = true;
    offered = true;
  }
  if (!same(cameras, listed)) {
    listed = cameras;
    $("choice-hint").textContent = say(cameras.length ? "choice.hint" : "choice.none_found");
    fill($("cameras"), [...cameras, { id: "none", name: say("choice.none") }].map(tile));
  }
  const marked = chosen === "auto" ? inUse : chosen;
  for (const each of $("cameras").children) each.setAttribute("aria-pressed", each.dataset.id === marked);
}

/** The rest of the page tells of a lost connection, and asks for any PIN. */
function refresh() {
  if (!document.hidden) send("/api/cameras").then(show, () => {});
}

setInterval(refresh, REFRESH);
refresh();
