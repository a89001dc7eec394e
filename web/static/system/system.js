// The System page: how the box is, and the few things that its owner may change.
import { say } from "/wording/system.js";
import { action, post, request, send } from "../shared/api.js";
import { $, el, figures, fill, sheet, toast } from "../shared/dom.js";
import { withPress } from "../shared/owner.js";

const REFRESH = 5000; // ms
const HOT = 80; // °C, at which a Pi slows down
const AS_TYPED = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" };

let system;

function showAbout({ version, free_bytes, temperature, low_voltage }) {
  const size = (free_bytes / 2 ** 30).toLocaleString(document.documentElement.lang, { maximumFractionDigits: 1 });
  const pairs = { [say("about.version")]: version, [say("about.free")]: say("about.gigabytes", { size }) };
  if (temperature !== null) pairs[say("about.temperature")] = say("about.celsius", { degrees: temperature });
  if (low_voltage !== null) pairs[say("about.power")] = say(low_voltage ? "about.power_low" : "about.power_good");
  fill($("about"), figures(pairs),
    low_voltage && el("p", { class: "problem" }, say("about.low_voltage")),
    temperature >= HOT && el("p", { class: "problem" }, say("about.hot")));
}

function write(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text; // or a screen reader would repeat it
}

function showWifi({ name, joining, failed }) {
  write("network", joining ? say("wifi.joining", { name: joining }) : say(name ? "wifi.on" : "wifi.off", { name }));
  write("not-joined", failed ? say("wifi.failed", { name: failed }) : "");
}

const speakerName = (speaker) =>
  (["auto", "none"].includes(speaker) ? say(`speaker.${speaker}`) : speaker.replace("plughw:CARD=", ""));

function show(state) {
  if (String(state.speakers) !== String(system?.speakers)) {
    fill($("speaker"), state.speakers.map((speaker) => el("option", { value: speaker }, speakerName(speaker))));
  }
  system = state;
  showAbout(system);
  $("wifi").hidden = !system.wifi;
  if (system.wifi) showWifi(system.wifi);
  const isFixed = (name) => system.fixed.includes(name);
  write("pin-state", say(system.pin_lost ? "pin.lost" : system.has_pin ? "pin.with" : "pin.without"));
  write("set-pin", say(system.has_pin ? "pin.change" : "pin.set"));
  $("set-pin").hidden = isFixed("pin");
  $("remove-pin").hidden = isFixed("pin") || !(system.has_pin || system.pin_lost);
  $("speaker").disabled = isFixed("speaker");
  $("mains").disabled = isFixed("mains_hz");
  for (const note of document.querySelectorAll("[data-fixed]")) note.hidden = !isFixed(note.dataset.fixed);
  $("speaker").value = system.speaker;
  $("mains").value = system.mains_hz ?? "";
  $("card-report").hidden = !system.card_report;
  write("card-lines", system.card_report ?? "");
  for (const part of document.querySelectorAll(".pi-only")) part.hidden = !system.appliance;
}

function showChecks({ checks }) {
  const relevant = checks.filter(({ name }) => system.appliance || name !== "pins");
  fill($("checks"), relevant.map(({ name, ok, text }) => el("li", {},
    el("div", { class: "row" },
      el("b", {}, say(`checks.names.${name.replace(" ", "_")}`)),
      el("span", { class: ok ? "muted" : "problem" }, say(ok ? "checks.fine" : "checks.fix"))),
    el("p", {}, text))));
}

async function refresh() {
  try {
    if (!document.hidden) {
      show(await send("/api/system"));
      showChecks(await request("/healthz").catch((error) => (error.checks ? error : Promise.reject(error))));
      $("system").hidden = !$("off").hidden;
    }
  } catch (error) {
    if (error.status === 401) return location.reload(); // another device has changed the PIN
    if (!system) toast(error.message); // later, the Pi may be changing networks or switched off
  }
  setTimeout(refresh, REFRESH);
}

/** A dialog for a change that could lock the owner out, which the box may want confirmed by its button. */
function askAndConfirm(title, fields, label, path, change, done = "") {
  const prompt = el("p", { class: "prompt", role: "status" });
  sheet(title, [fields, prompt, el("button", { class: "primary wide" }, label)], async () => {
    const wanted = change();
    try {
      show(await withPress(() => post(path, wanted), prompt));
      toast(done);
    } catch (error) {
      if (error.press) await post("/api/panel/buttons", { testing: false }); // the button is the game's again
      throw error;
    }
  });
}

const field = (label, input) => el("label", { class: "field" }, label, input);

$("set-pin").onclick = () => {
  const pin = el("input", { inputmode: "numeric", pattern: "[0-9]{4,12}", required: "", ...AS_TYPED });
  const fields = [field(say("pin.label"), pin), system.appliance && el("p", { class: "muted" }, say("pin.forgotten"))];
  askAndConfirm($("set-pin").textContent, fields, say("pin.save"), "/api/system", () => ({ pin: pin.value }), say("pin.saved"));
};

$("choose-network").onclick = () => {
  const nearby = el("datalist", { id: "nearby" });
  const name = el("input", { list: "nearby", required: "", ...AS_TYPED });
  const password = el("input", AS_TYPED);
  const fields = [field(say("wifi.name"), name), nearby, field(say("wifi.password"), password),
    !system.has_pin && el("p", { class: "muted" }, say("wifi.new_address"))];
  askAndConfirm(say("wifi.choose"), fields, say("wifi.join"), "/api/system/wifi", () => ({ name: name.value, password: password.value }));
  request("/api/system/wifi").then((found) => fill(nearby, found.nearby.map((value) => el("option", { value }))), () => {});
};

/** If it is refused, the controls go back to what the box has. */
const save = action(async (change, done = say("settings.saved")) => {
  try {
    system = await post("/api/system", change);
    toast(done);
  } finally {
    show(system);
  }
});

$("remove-pin").onclick = () => save({ pin: null }, say("pin.removed"));
$("speaker").onchange = () => save({ speaker: $("speaker").value });
$("mains").onchange = () => save({ mains_hz: Number($("mains").value) || null });

$("log").onclick = action(async () => {
  await request("/api/system"); // a link could not ask for a PIN that has just changed
  location.assign("/api/system/log");
});

$("shut-down").onclick = () => {
  const label = say("power.shut_down");
  sheet(label, [el("p", {}, say("power.sure")), el("button", { class: "primary wide" }, label)], async () => {
    await post("/api/system/shutdown");
    $("off").hidden = false;
    $("system").hidden = true;
  });
};

refresh();
