// Talks to the server. A refusal becomes an Error whose message is the sentence for the player.
import { say } from "/wording/page.js";
import { toast } from "./dom.js";
import { justTapped } from "./taps.js";

const PATIENCE = { read: 30_000, change: 8000, photo: 60_000, file: 3_600_000 }; // ms; a Pi imports thousands of games slowly
const PAUSES = [300, 1200]; // ms before each repeat of a change that got no reply
const SAME_TRY = 60_000; // ms within which a person's second try is the same change
export const WAYS_IN = ["pin", "claim", "press"]; // by which this device can become the owner's

let unanswered = null; // the last change, if nobody knows whether it arrived

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Make this device the owner's. Most pages never need to, so the code for it is loaded late. */
export const unlock = () => import("./owner.js").then((owner) => owner.unlock());

/** One try. An error with no `status` means that there was no reply. */
export async function send(path, options = {}, patience = PATIENCE.read) {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), patience);
  let response;
  let answer;
  try {
    response = await fetch(path, { ...options, signal: stop.signal });
    answer = await response.json();
  } catch {
    throw new Error(say("unreachable"));
  } finally {
    clearTimeout(timer);
  }
  if (answer.way === "pin") import("./owner.js").then((owner) => owner.watchPin());
  if (!response.ok) throw Object.assign(new Error(answer.error), answer, { status: response.status });
  return answer;
}

// crypto.randomUUID is absent on plain HTTP.
const newKey = () => [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("");

const gist = (path, method, body) => JSON.stringify([method, path, { ...body, version: undefined }]);

/** The last try at this change, with the `version` that it carried, if it has just gone unanswered. */
export const lostTry = (path, method, body) =>
  (unanswered && unanswered.what === gist(path, method, body) && Date.now() - unanswered.at < SAME_TRY ? unanswered : null);

/**
 * Every try carries the same key, so the server makes the change once however often it arrives.
 * One that is made at a later `version` of the game than the lost try was is another change, such as the next player's bank.
 */
async function change(path, method, body, version) {
  const lost = lostTry(path, method, body);
  const key = lost && (!lost.version || version <= lost.version) ? lost.key : newKey();
  const options = { method, body: JSON.stringify(body), headers: { "Idempotency-Key": key } };
  unanswered = null;
  for (const pause of [...PAUSES, null]) {
    try {
      return await send(path, options, PATIENCE.change);
    } catch (error) {
      if (!error.status && !pause) unanswered = { what: gist(path, method, body), version, key, at: Date.now() };
      if (error.status || !pause) throw error;
      await sleep(pause);
    }
  }
}

/** The control that was tapped shows that it is waiting, and takes no second tap meanwhile. */
export async function pending(work) {
  const control = justTapped();
  if (!control) return work();
  control.setAttribute("aria-busy", "true");
  try {
    return await work();
  } finally {
    control.removeAttribute("aria-busy");
  }
}

/** The `kind` of a body that is a Blob says how long it may take. */
export function request(path, method = "GET", body = undefined, kind = "file", version = body && body.version) {
  const attempt = () => {
    if (method === "GET") return send(path);
    if (body instanceof Blob) return send(path, { method, body }, PATIENCE[kind]);
    return change(path, method, body, version);
  };
  const unlocked = () => attempt().catch(async (error) => {
    if (WAYS_IN.includes(error.way) && await unlock()) return attempt();
    throw error;
  });
  return method === "GET" ? unlocked() : pending(unlocked);
}

export const post = (path, body = {}, version = body.version) => request(path, "POST", body, undefined, version);

/** A module that a page needs only later. A browser remembers one that failed, so a second try takes a new address. */
export const load = (path) => import(path).catch(() => import(`${path}?${Date.now()}`)).catch(() => {
  throw new Error(say("unreachable"));
});

/** Go to another page. It never returns, so the action that awaits it takes no further tap. */
export function leave(path) {
  location.assign(path);
  return new Promise((resolve) => addEventListener("pageshow", resolve, { once: true })); // by Back
}

/** A handler that shows its refusals, and ignores a second tap while the first is on its way. */
export function action(work) {
  let busy = false;
  return async (...values) => {
    if (busy) return;
    busy = true;
    try {
      await work(...values);
    } catch (error) {
      toast(error.message);
    } finally {
      busy = false;
    }
  };
}
