// The menu that every page has, with the theme and the language.
import { say } from "/wording/page.js";
import { openDialog } from "./back.js";
import { $, setting, toast } from "./dom.js";
import "./taps.js";

const THEMES = ["auto", "light", "dark"];
const theme = setting("theme", "auto");
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function paint() {
  const automatic = prefersDark.matches ? "dark" : "light";
  document.documentElement.dataset.theme = theme.get() === "auto" ? automatic : theme.get();
  $("theme").textContent = say(`theme.${theme.get()}`);
}

$("theme").onclick = () => {
  theme.set(THEMES[(THEMES.indexOf(theme.get()) + 1) % THEMES.length]);
  paint();
};
prefersDark.onchange = paint;
paint();

$("language").onchange = () =>
  fetch(`/language/${$("language").value}`).then(() => location.reload(), () => toast(say("unreachable")));

$("open-menu").onclick = () => openDialog($("menu"));
$("menu").onclick = (event) => {
  const outside = event.target === $("menu") && event.offsetY < 0;
  if (outside || event.target.closest("#game-menu button, #stay-on")) $("menu").close();
};
