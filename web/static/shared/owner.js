// Makes this device the owner's: by the PIN, by being the first to ask, or by a press of the button.
import { say } from "/wording/page.js";
import { say as saySystem } from "/wording/system.js";
import { pending, send, sleep, WAYS_IN } from "./api.js";
import { el, sheet } from "./dom.js";

const PRESS_WAIT = 19_000; // ms, as are the next two; the box waits a little longer
const PRESS_POLL = 500;
const PIN_POLL = 2000;

let unlocking = null;
let isWatchingPin = false;

/** Why this device is not the owner's, or null if it is. */
const ownersRefusal = () => send("/api/unlock").then(() => null, (error) => error);

/** Whatever is waiting for the PIN hears "unlocked" once it has been removed, too. */
export async function watchPin() {
  if (isWatchingPin) return;
  isWatchingPin = true;
  let refusal;
  do {
    await sleep(PIN_POLL);
    refusal = document.hidden ? {} : await ownersRefusal();
  } while (refusal && (!refusal.status || refusal.way === "pin"));
  isWatchingPin = false;
  dispatchEvent(new Event("unlocked"));
}

/** Repeat `attempt` while the box wants a press of its button, and say so in the dialog's `prompt`. */
export async function withPress(attempt, prompt) {
  const until = Date.now() + PRESS_WAIT;
  try {
    do {
      try {
        return await attempt();
      } catch (error) {
        if (!error.press) throw error;
      }
      prompt.textContent = saySystem("press.now");
      await sleep(PRESS_POLL);
    } while (prompt.isConnected && Date.now() < until);
  } finally {
    prompt.textContent = "";
  }
  throw Object.assign(new Error(saySystem("press.missed")), { press: true });
}

function askToBeOwner({ way, message }) {
  const pin = el("input", { type: "password", inputmode: "numeric", autocomplete: "off", required: "" });
  const prompt = el("p", { class: "prompt", role: "status" });
  const attempt = () => send("/api/unlock", { method: "POST", body: JSON.stringify({ pin: pin.value }) });
  const submit = WAYS_IN.includes(way) && (async () => {
    await pending(() => withPress(attempt, prompt));
    dispatchEvent(new Event("unlocked"));
  });
  const dialog = way === "pin"
    ? sheet(say("pin.title"), [el("label", { class: "field" }, say("pin.label"), pin), el("button", { class: "primary" }, say("pin.unlock"))], submit)
    : sheet(saySystem("owner.title"), [el("p", {}, message), prompt, submit && el("button", { class: "primary" }, saySystem("owner.mine"))], submit);
  return new Promise((resolve) => {
    const opened = () => {
      resolve(true);
      dialog.close();
    };
    addEventListener("unlocked", opened, { once: true });
    dialog.addEventListener("close", () => resolve(false));
  });
}

/** Make this device the owner's, once however many are waiting for that. Resolves to whether to try again. */
export function unlock() {
  const ask = (refusal) => (refusal ? askToBeOwner(refusal) : dispatchEvent(new Event("unlocked")));
  if (!unlocking) {
    unlocking = ownersRefusal().then(ask).finally(() => {
      unlocking = null;
    });
  }
  return unlocking;
}
