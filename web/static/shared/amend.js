// People have the last word: they correct a throw, set a score, give a turn or adjust a total, in any game.
import { say } from "/wording/amend.js";
import { action, lostTry, post, request } from "./api.js";
import { named } from "./colours.js";
import { facePicker } from "./dice.js";
import { button, el, fill, points, same, sheet, toast } from "./dom.js";
import { isOnTable, move } from "./live.js";
import { picture, pictureOf } from "./picture.js";
import { isWanted, reachesFurther } from "./preview.js";
import { dieButtons } from "./thrown.js";
import { wholeNumber } from "./typed.js";

const TRIES = 4; // for an edit that play keeps overtaking

const pathOf = (game, kind) => (isOnTable(game) ? `/api/game/${kind}` : `/api/games/${game.id}/${kind}`);

/** An amendment names its throw or turn, so without a `version` play may go on meanwhile. */
export async function amend(game, kind, body = {}, version = null) {
  const reply = await (isOnTable(game) ? move(kind, body, version) : post(pathOf(game, kind), { ...body, version }));
  dispatchEvent(new CustomEvent("amended", { detail: { kind, reply } }));
  return reply;
}

/** The table's state has only its latest turn, and a sheet has them all. */
const turnsOf = (game) => game.turns || (game.turn ? [game.turn] : []);
const turnIn = (game, id) => turnsOf(game).find((turn) => turn.id === id);
const turnWithThrow = (game, id) => turnsOf(game).find((turn) => turn.throws.some((thrown) => thrown.id === id));

const asShown = (turn) => turn && [turn.id, turn.player, turn.ending, turn.points, turn.throws.map(({ dice }) => dice)];

/**
 * What a dialog has seen of a game. Each sees the players, the rules and the adjustments. Besides, it may be
 * about a `turn` or a `mark`, by their ids, or about whose turn it is `now`.
 */
const seen = (game, { turn, mark, now }) => [
  game.players.map(({ id, name }) => [id, name]),
  game.rules,
  game.adjusted,
  turn && asShown(turnIn(game, turn)),
  mark && game.marks.filter((each) => each.throw === mark).map(({ answers }) => answers),
  now && [game.current, asShown(game.turn)],
];

/**
 * Sends a dialog's edits, and never over a change that the dialog has not seen. If there is one, nothing is
 * sent: `showNewer(game)` brings the dialog up to date, and the error says so. Other play may go on.
 * An edit that changes a banked score, other turns or the winner shows the new totals first.
 */
export function amender(game, about = {}, showNewer = () => {}) {
  let shown = seen(game, about);
  return async (kind, body) => {
    // If the last try got no reply, the change may be this dialog's own. The server then repeats its reply.
    const lost = lostTry(pathOf(game, kind), "POST", body);
    try {
      if (lost) return await amend(game, kind, body, lost.version);
    } catch (error) {
      if (!error.stale) throw error;
    }
    let agreed = null;
    for (let tries = 1; ; tries += 1) {
      const newest = await request(`/api/games/${game.id}`);
      if (!same(seen(newest, about), shown)) {
        shown = seen(newest, about);
        showNewer(newest);
        throw new Error(say("changed"));
      }
      const preview = { ...await post(`/api/games/${game.id}/preview/${kind}`, body), version: null };
      if (reachesFurther(preview) && !same(preview, agreed) && !await isWanted(preview)) throw new Error(say("preview.declined"));
      agreed = preview;
      try {
        return await amend(game, kind, body, newest.version); // refused if anything has changed since we looked
      } catch (error) {
        if (!error.stale || tries === TRIES) throw error;
      }
    }
  };
}

const pointsField = (value) => el("input", { inputmode: "numeric", autocomplete: "off", required: "", value });

/** `save(points)` makes the change. Returns the paragraph that gives the reason. */
export function askScore(value, reason, save) {
  const about = el("p", {}, reason);
  const input = pointsField(value);
  sheet(say("score.title"), [
    about,
    el("label", { class: "field" }, say("score.points"), input),
    el("button", { class: "primary" }, say("score.submit")),
  ], () => save(wholeNumber(input.value)));
  input.select();
  return about;
}

/** The turn is named by its id, so this is right however play goes on meanwhile. */
export function setScore(game, turn, reason = say(turn.ending ? "score.past_turn" : "score.ends_turn", turn)) {
  const send = amender(game, { turn: turn.id }, (newer) => {
    const now = turnIn(newer, turn.id);
    about.textContent = !now ? say("score.gone")
      : now.ending ? say("score.now", now) : say("score.in_play", { name: now.name, points: newer.turn_points });
  });
  const about = askScore(turn.ending ? turn.points : game.turn_points, reason, (typed) => send("score", { turn: turn.id, points: typed }));
}

/** Give a turn to another player. Its throws go along, and the later turns follow on. */
export function giveTurn(game, turn) {
  const seats = el("div", { class: "seats" });
  const ownerIn = (each) => (turnIn(each, turn.id) ? turnIn(each, turn.id).player : null);
  const give = (player) => dialog.attempt(() => send("turn", { turn: turn.id, player: player.id }));
  const draw = (newest) => fill(seats, newest.players.filter((player) => !player.computer).map((player) =>
    button(named(player), () => give(player), { disabled: player.id === ownerIn(newest) })));
  const send = amender(game, { turn: turn.id }, draw);
  draw(game);
  const dialog = sheet(say("turn.past_title"), [el("p", { class: "muted" }, say("turn.past_hint")), seats]);
}

/** Phones' number pads have no minus, so there is a button for each direction. */
export function adjustTotal(game) {
  const [who, input] = [el("select"), pointsField("")];
  const draw = ({ players, current }) => {
    const chosen = who.value || String(players[current].id);
    fill(who, players.map(({ id, name, total }) => el("option", { value: id, selected: String(id) === chosen }, `${name} · ${points(total)}`)));
  };
  const send = amender(game, {}, draw);
  const adjust = (sign) => {
    const typed = wholeNumber(input.value.replace(/^\s*[-−+]/, ""));
    const isNegative = sign < 0 || /^\s*[-−]/.test(input.value);
    return send("adjust", { player: Number(who.value), points: isNegative && typeof typed === "number" ? -typed : typed });
  };
  draw(game);
  const dialog = sheet(say("adjust.title"), [
    el("p", { class: "muted" }, say("adjust.hint")),
    el("label", { class: "field" }, say("adjust.player"), who),
    el("label", { class: "field" }, say("adjust.points"), input),
    el("div", { class: "tiles" },
      button(say("adjust.take"), () => dialog.attempt(() => adjust(-1))),
      button(say("adjust.add"), () => dialog.attempt(() => adjust(1)))),
  ], () => adjust(1));
}

/**
 * A throw beside its picture: correct its dice, hand it over, or remove it.
 * A correction that cannot be made alone stays in the dialog, and is sent again with the next one.
 */
export function throwDialog(game, turn, opened, first = null) {
  const { id } = opened;
  let thrown = opened; // undefined once another screen has removed it
  let { dice } = opened;
  const send = amender(game, { turn: turn.id }, (newer) => {
    thrown = turnsOf(newer).flatMap(({ throws }) => throws).find((each) => each.id === id);
    dice = thrown && thrown.dice;
    choose(null);
  });
  const setIt = async (reason) => {
    const newest = await request(`/api/games/${game.id}`);
    const now = turnWithThrow(newest, id);
    if (!now) throw new Error(say("throw.gone"));
    setScore(newest, now, reason);
  };
  const correct = (index, face) => dialog.attempt(async () => {
    dice = dice.map((old, at) => (at === index ? face : old));
    if (same(dice, thrown.dice)) return;
    try {
      await send("correct", { throw: id, dice });
    } catch (error) {
      choose(null);
      throw error;
    }
    if (turn.ending === "set") await setIt(say("throw.was_set", turn));
  });
  const stray = () => dialog.attempt(async () => {
    await send("stray", { throw: id });
    toast(say("throw.removed"));
  });
  const handOver = () => dialog.attempt(() => send("hand-over", { throw: id }));
  const content = el("div");
  const choose = (index) => {
    if (!thrown) return fill(content, el("p", {}, say("throw.gone")));
    const unsaved = !same(dice, thrown.dice);
    const hint = say(unsaved ? "throw.unsaved" : "throw.hint");
    fill(content,
      dieButtons(unsaved ? { id, dice } : thrown, choose, index),
      el("p", { class: "prompt" }, index === null ? hint : say("throw.die_title", { face: dice[index] })),
      index !== null && facePicker((face) => say("throw.face", { face }), (face) => correct(index, face)),
      unsaved ? button(say("score.title"), () => dialog.attempt(setIt), { class: "wide" }) : [
        thrown.can_hand_over && button(say("throw.hand_over"), handOver, { class: "wide" }),
        button(say("throw.stray"), stray, { class: "wide" }),
      ]);
  };
  choose(first);
  const dialog = sheet(say("throw.title", turn), [picture(pictureOf(game, id), say("throw.picture")), content]);
}

/** For a turn that may hold the next player's throws, because nobody pressed after hot dice. */
export function handOverButton(game, turn) {
  const thrown = turn.throws.filter((each) => each.can_hand_over && each.dice.length === game.rules.dice).pop();
  if (!thrown || game.marks.some((mark) => mark.throw === thrown.id)) return null; // a mark offers it too
  const label = thrown === turn.throws[turn.throws.length - 1] ? say("throw.hand_over") : say("throw.hand_over_from", thrown);
  const send = action(() => amender(game, { turn: turn.id })("hand-over", { throw: thrown.id }));
  return button(label, send, { "data-key": "hand-over", class: "wide" });
}
