// The owner's card on the Voice page: sets the natural voice up, and shows how far that is.
import { say } from "/wording/speech.js";
import { action, post, send } from "../shared/api.js";
import { $ } from "../shared/dom.js";

const PATH = "/api/speech/natural";
const RECHECK = 2000; // ms
let isInstalled = false;

function write(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text; // or a screen reader would repeat it
}

function show({ installed, step, progress, fault }) {
  isInstalled = installed;
  write("natural-state", step ?? say(installed ? "natural.ready" : "natural.offer"));
  write("natural-fault", fault ?? "");
  write("natural-button", say(installed ? "natural.remove" : "natural.set_up"));
  $("natural-fault").hidden = !fault;
  $("natural-button").hidden = Boolean(step);
  $("natural-progress").hidden = !step;
  if (progress === null) $("natural-progress").removeAttribute("value");
  else $("natural-progress").value = progress;
}

const recheck = () => send(PATH).then(show, () => {});

$("natural-button").onclick = action(async () => show(await post(PATH, { wanted: !isInstalled })));
setInterval(() => document.hidden || recheck(), RECHECK);
recheck();
