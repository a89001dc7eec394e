// A throw read from a photo. Nothing counts until the player has seen what was read.
import { say } from "/wording/board.js";
import { request } from "../shared/api.js";
import { dieButton, facePicker } from "../shared/dice.js";
import { button, el, fill, sheet, toast } from "../shared/dom.js";
import { table } from "../shared/live.js";
import { picture } from "../shared/picture.js";
import { shrink } from "../shared/shrink.js";
import { Entry } from "./entry.js";

let latest; // the photo that is wanted

function editor(faces) {
  const node = el("div");
  const draw = (chosen) => {
    const change = (...replacement) => {
      faces.splice(chosen, 1, ...replacement);
      draw(null);
    };
    fill(node,
      el("div", { class: "dice" }, faces.map((face, index) => dieButton(face, say("photo.change", { face }), () => draw(index),
        { "aria-pressed": String(index === chosen), "data-key": `read-${index}` }))),
      chosen === null
        ? faces.length < table.state.rules.dice && button(say("photo.add"), () => draw(faces.length), { class: "quiet wide" })
        : [facePicker((face) => say("photo.make", { face }), change), button(say("photo.remove"), () => change(), { class: "quiet wide" })]);
  };
  draw(null);
  return node;
}

/** It does not wait, so an upload that stalls never holds up the next photo, which takes its place. */
export function readPhoto(file) {
  const entry = new Entry();
  latest = file;
  toast(say("photo.reading"));
  shrink(file).then((small) => request("/api/photo", "POST", small, "photo")).then(
    (reading) => file === latest && showReading(reading, entry),
    (error) => file === latest && toast(error.message));
}

function showReading(reading, entry) {
  toast("");
  const faces = reading.dice.map((each) => each.face);
  sheet(say("photo.title"), [
    picture(reading.picture, say("photo.picture")),
    el("p", {}, say(!faces.length ? "photo.none" : reading.sure ? "photo.sure" : "photo.unsure")),
    editor(faces),
    el("button", { class: "primary" }, say("photo.score")),
  ], () => entry.score(faces));
}
