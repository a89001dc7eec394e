// Builds elements. Strings always become text nodes, so a name can never become markup.
import { say } from "/wording/page.js";
import { openDialog } from "./back.js";

export const $ = (id) => document.getElementById(id);
const { lang } = document.documentElement;
/** For dates: the page's language, as this device's own country writes it. */
export const locale = navigator.languages.find((tag) => tag.startsWith(lang.slice(0, 2))) || lang;
export const points = (value) => Math.round(value).toLocaleString(lang, { useGrouping: true }).replace("-", "−");
export const signed = (value) => (value > 0 ? "+" : "") + points(value);
export const percent = (chance, digits = chance > 0 && chance < 0.1 ? 1 : 0) =>
  chance.toLocaleString(lang, { style: "percent", minimumFractionDigits: digits });
export const when = (iso) => new Date(iso).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });

const inKeyOrder = (_, value) =>
  (value && value.constructor === Object ? Object.fromEntries(Object.keys(value).sort().map((key) => [key, value[key]])) : value);

/** Equal as JSON. The event stream and the routes write keys in different orders. */
export const same = (one, other) => JSON.stringify(one, inKeyOrder) === JSON.stringify(other, inKeyOrder);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value); // the page's policy bars style=""
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

export const el = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes = {}) =>
  el("button", { type: "button", onclick, ...attributes }, label);

/** Replace a node's children, keeping the keyboard's place by data-key. */
export function fill(node, ...children) {
  const key = node.contains(document.activeElement) && document.activeElement.dataset.key;
  node.textContent = "";
  node.append(...present(children));
  const again = key && node.querySelector(`[data-key="${key}"]`);
  if (again) again.focus({ preventScroll: true });
}

export const figures = (pairs) =>
  el("dl", { class: "figures" }, Object.entries(pairs).map(([name, value]) =>
    el("div", {}, el("dt", {}, name), el("dd", {}, value))));

let fading;
export function toast(text) {
  $("toast").textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => fill($("toast")), 5000);
}

/**
 * Open a dialog. `attempt(work)` closes it if the work succeeds, and shows the reason if not.
 * `submit` is attempted when its form is sent. The button in `content` that sends it stays in view
 * beside Cancel, and so does the reason, however long the dialog is.
 */
export function sheet(title, content, submit) {
  const problem = el("p", { class: "problem", role: "alert" });
  const onsubmit = (event) => {
    event.preventDefault();
    dialog.attempt(submit);
  };
  const form = el("form", { onsubmit }, el("h2", {}, title), content);
  form.append(el("div", { class: "way-out" }, problem, el("div", { class: "ends" },
    button(say(submit ? "cancel" : "close"), () => dialog.close(), { class: "quiet" }), form.querySelector("button:not([type])"))));
  const dialog = el("dialog", { "aria-label": title, onclose: () => dialog.remove() }, form);
  let busy = false;
  dialog.attempt = async (work) => {
    if (busy) return;
    busy = true;
    try {
      await work();
      dialog.close();
    } catch (error) {
      problem.textContent = error.message;
    }
    busy = false;
  };
  $("toast").before(dialog);
  openDialog(dialog);
  return dialog;
}

/** A setting of this device. Private browsing may refuse storage, and then it lasts for the page. */
export function setting(name, initial) {
  let value = initial;
  try {
    if (localStorage.getItem(name)) value = JSON.parse(localStorage.getItem(name));
  } catch { /* keep the initial value */ }
  return {
    get: () => value,
    set(next) {
      value = next;
      try {
        localStorage.setItem(name, JSON.stringify(next));
      } catch { /* it lasts for this page */ }
    },
  };
}
