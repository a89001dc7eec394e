// A list of players that can be renamed, reordered, added to and cut.
import { say } from "/wording/seats.js";
import { named } from "./colours.js";
import { button, el, fill, same } from "./dom.js";
import { isSameName } from "./typed.js";

const { maxPlayers } = document.body.dataset;
const STRENGTHS = ["easy", "steady", "best"];
const MOST_REGULARS = 12;

const regulars = JSON.parse(document.body.dataset.regulars).slice(0, MOST_REGULARS); // the latest first
const isBlank = (seat) => seat.id === undefined && !seat.computer && !seat.name.trim();
const seatFor = ({ id, name, computer, headStart }) => ({ id, name, computer: computer || undefined, headStart });
const find = (players, { id }) => players.find((player) => player.id === id);
const idsOf = (players) => players.map(({ id }) => id);

/** The changes that turned `before` into `mine`, made again to the `newer` players. A newer order wins. */
function merged(before, mine, newer) {
  const kept = (player) => {
    const [old, own] = [find(before, player), find(mine, player)];
    return own && old.name === player.name ? own : seatFor(player);
  };
  const isNewcomer = (seat) => seat.id === undefined;
  if (same(idsOf(before), idsOf(newer))) return mine.map((seat) => (isNewcomer(seat) ? seat : kept(find(newer, seat))));
  return [...newer.filter((player) => find(mine, player) || !find(before, player)).map(kept), ...mine.filter(isNewcomer)];
}

/**
 * Returns its `node`, `players()` with blank newcomers left out, and `follow(players)` for another screen's change.
 * With `headStarts`, each player may have a `headStart`, as it was typed.
 */
export function seatEditor(players, { headStarts = false } = {}) {
  let before = players;
  let seats = players.map(seatFor);
  let showsHeadStarts = seats.some((seat) => seat.headStart);
  const picks = el("div", { class: "row", role: "group", "aria-label": say("regulars"), style: { flexWrap: "wrap", marginBottom: ".6rem" } });
  const list = el("div");
  const seatOf = (name) => seats.findIndex((seat) => isSameName(seat.name, name));
  const isFull = () => seats.length >= maxPlayers;
  const edit = (change, focus) => () => {
    change();
    if (!seats.length) seats.push({ name: "" });
    draw();
    const next = focus && list.querySelector(focus());
    if (next) next.focus();
  };

  function sit(seat) {
    const blank = seats.findIndex(isBlank);
    seats[blank < 0 ? seats.length : blank] = seat;
  }

  function addComputer() {
    const numbered = Array.from({ length: maxPlayers }, (_, index) => say("another_computer", { number: index + 1 }));
    const seat = { name: [...say("computer_names").split(", "), ...numbered].find((name) => seatOf(name) < 0), computer: "steady" };
    if (seats.length > 1 && isBlank(seats.at(-1))) seats.pop();
    seats.push(seat);
  }

  function switchHeadStarts() {
    showsHeadStarts = !showsHeadStarts;
    for (const seat of seats) seat.headStart = undefined;
  }

  function drawPicks() {
    picks.hidden = !regulars.length;
    fill(picks, regulars.map((name, index) => {
      const seat = seatOf(name);
      const toggle = edit(() => (seat < 0 ? sit({ name }) : seats.splice(seat, 1)));
      const disabled = seat < 0 && isFull() && !seats.some(isBlank);
      return button(named({ name }), toggle, { "aria-pressed": String(seat >= 0), "data-key": `regular-${index}`, disabled });
    }));
  }

  // A computer's strength is fixed once it has sat down.
  const strength = (seat, number) => el("select", {
    "aria-label": say("strength", { number }), disabled: seat.id !== undefined, class: "under-seat",
    onchange: (event) => {
      seat.computer = event.target.value;
    },
  }, STRENGTHS.map((value) => el("option", { value, selected: value === seat.computer }, say(`strengths.${value}`))));

  const headStart = (seat, number) => el("input", {
    class: "under-seat", value: seat.headStart || "", inputmode: "numeric", autocomplete: "off",
    "aria-label": say("head_start", { number }), placeholder: say("head_start", { number }),
    oninput: (event) => {
      seat.headStart = event.target.value;
    },
  });

  /** Who had this seat, if they have had a turn and another name is now written over theirs. */
  function replaced(seat) {
    const old = seat.id !== undefined && find(before, seat);
    return old && old.has_played && seat.name.trim() && !isSameName(old.name, seat.name) ? old : null;
  }

  /** The answer decides whose the earlier turns are, on the sheet and in the records. */
  function askWho(node, seat) {
    const old = replaced(seat);
    const answer = (key, isSame) => button(say(`renamed.${key}`), () => {
      seat.same_person = isSame;
      askWho(node, seat);
    }, { "aria-pressed": String(seat.same_person === isSame), "data-key": `${key}-${seat.id}` });
    if (!old) seat.same_person = undefined;
    fill(node, old && [el("p", {}, say("renamed.question", old)), el("div", { class: "tiles" }, answer("same", true), answer("other", false))]);
  }

  function row(seat, index) {
    const question = el("div");
    askWho(question, seat);
    const number = index + 1;
    const label = say("player", { number });
    const oninput = (event) => {
      seat.name = event.target.value;
      drawPicks();
      askWho(question, seat);
    };
    const moveUp = edit(() => seats.splice(index - 1, 0, ...seats.splice(index, 1)), () => `[data-seat="${index}"] :enabled.icon`);
    return el("div", { "data-seat": number },
      el("div", { class: "row seat" },
        el("input", { value: seat.name, placeholder: label, "aria-label": label, autocomplete: "off", autocapitalize: "words", oninput }),
        button("↑", moveUp, { class: "icon", "aria-label": say("move_up", { number }), disabled: index === 0 }),
        button("✕", edit(() => seats.splice(index, 1), () => ".tiles button"),
          { class: "icon", "aria-label": say("remove", { number }), disabled: seats.length === 1 })),
      question,
      seat.computer && strength(seat, number),
      showsHeadStarts && headStart(seat, number));
  }

  function draw() {
    const last = (part) => () => `[data-seat="${seats.length}"] ${part}`;
    drawPicks();
    fill(list, seats.map(row), el("div", { class: "tiles" },
      button(say("add"), edit(() => seats.push({ name: "" }), last("input")), { disabled: isFull() }),
      button(say("add_computer"), edit(addComputer, last(":enabled.icon")), { disabled: isFull() })),
    headStarts && el("label", { class: "setting" }, el("span", {}, el("b", {}, say("head_starts"))),
      el("input", { type: "checkbox", role: "switch", checked: showsHeadStarts, "data-key": "head-starts", onchange: edit(switchHeadStarts) })));
  }

  const filled = () => seats.filter((seat) => !isBlank(seat));
  draw();
  return {
    node: el("div", {}, picks, list),
    players: filled,
    /** As `players`, but it throws while a question about a name is open. */
    answered() {
      const open = seats.find((seat) => replaced(seat) && seat.same_person === undefined);
      if (open) throw new Error(say("renamed.unanswered", replaced(open)));
      return filled();
    },
    follow(newer) {
      seats = merged(before, seats, newer);
      before = newer;
      draw();
    },
  };
}
