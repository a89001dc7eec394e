// The camera's pictures. One that is locked behind the PIN offers to ask for it.
import { say } from "/wording/page.js";
import { send, unlock } from "./api.js";
import { button, el } from "./dom.js";
import { isOnTable, table } from "./live.js";

/** The address of a throw's picture. Only the game on the table has any. */
export const pictureOf = (game, throwId) => isOnTable(game) && table.status.pictures.includes(throwId)
  && `/api/game/throws/${throwId}/picture.jpg?game=${game.id}`;

export function picture(src, alt, attributes = {}) {
  if (!src) return null;
  const locked = button(say("pin.picture"), unlock, { class: "wide locked", hidden: "" });
  const onload = () => {
    image.hidden = false;
    locked.hidden = true;
  };
  const onerror = () => {
    image.hidden = true;
    send(src).catch((error) => { // an image does not say why it failed
      locked.hidden = error.way !== "pin";
    });
  };
  const image = el("img", { class: "picture", src, alt, onload, onerror, ...attributes });
  return [image, locked];
}

addEventListener("unlocked", () => {
  for (const image of document.querySelectorAll(".picture[hidden]")) image.setAttribute("src", image.getAttribute("src"));
});
