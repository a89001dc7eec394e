"""What people may overrule: a turn's score, a total, whose turn it is, and who sits where."""

from dataclasses import replace

from scorekeeper.errors import Illegal
from scorekeeper.game.moves import Adjust, Seat, SetScore
from scorekeeper.game.names import name_key, was_respelt
from scorekeeper.game.rounds import (
    begin_turn,
    begins_extra_round,
    crown,
    end_turn,
    is_won_on_the_spot,
    offered,
    pass_dice,
    skip,
    with_player,
    without_own_offer,
)
from scorekeeper.game.state import Adjustment, Game, Player, Turn
from scorekeeper.rules.turn import count_zeros, judge
from scorekeeper.wording import say


def set_score(game: Game, points: int, move_id: int) -> Game:
    """End the turn in play with these points."""
    turn = game.turn or begin_turn(game, move_id)
    return _settled(end_turn(with_player(game, first_zeros=0), turn, "set", points))


def rescore(game: Game, move: SetScore) -> Game:
    """Set the score of a turn that has ended."""
    old = next((turn for turn in game.turns if turn.id == move.turn), None)
    if not old:
        raise Illegal(say("play.no_such_turn"))
    new = replace(old, ending="set", points=move.points, penalty=0, third_zero=False)
    turns = tuple(new if turn is old else turn for turn in game.turns)
    offer = None if old is game.turns[-1] else game.offer
    after = _recounted(replace(game, turns=turns, offer=offer))
    if turns[-1].ending == "win":
        return after
    after = replace(after, winner=None)
    if old.ending == "win":
        after = replace(after, current=(after.current + 1) % len(after.players))
    opener = _last_round_opener(after)
    if game.rules.ending == "one_more_turn" and opener not in (None, _last_round_opener(game)):
        after = replace(after, played=_played_since(after, opener or 0))
    elif old.ending != "win":
        # Between two rounds, only an adjustment can have begun a last round that is still to come.
        to_come = game.adjustments and game.last_round and game.winner is None
        round_over = after.last_round and not (after.played or after.turn or to_come)
        return _settled(crown(after) if round_over else after)
    return _played_on(after)


def adjust(game: Game, move: Adjust, move_id: int) -> Game:
    """A total that reaches the target counts as banked now. One that falls back reopens a game."""
    if (seat := game.seat_of(move.player)) is None:
        raise Illegal(say("play.no_such_player"))
    player, players = game.players[seat], list(game.players)
    players[seat] = replace(player, total=player.total + move.points)
    adjustments = *game.adjustments, Adjustment(move_id, player, move.points, len(game.turns))
    after = replace(game, players=tuple(players), adjustments=adjustments)
    if game.turns and game.turns[-1].ending == "win":
        return after
    if after.last_round and (game.winner is not None or len(players) == 1):
        return _settled(crown(_abandoned(after)))
    if begins_extra_round(game, after):
        return _played_on(replace(after, played=frozenset({player.id})))
    return _settled(replace(after, winner=None))


def _played_on(game: Game) -> Game:
    """After a change to who has played: the turn in play goes on, or whoever is due throws."""
    return _settled(game if game.turn else pass_dice(game, game.current))


def _last_round_opener(game: Game) -> int | None:
    """The place of the line that began the last round."""
    target = game.rules.target
    ahead = {player.id for player in game.players if player.total >= target}
    reached = (line.total >= target and line.entry.player.id in ahead for line in game.lines())
    return next((place for place, has_reached in enumerate(reached) if has_reached), None)


def _played_since(game: Game, opener: int) -> frozenset[int]:
    first, *later = [line.entry for line in game.lines()][opener:]
    ended = (each for each in later if isinstance(each, Turn) and each.ending)
    return frozenset(each.player.id for each in (first, *ended))


def _recounted(game: Game) -> Game:
    """With each player as the score sheet leaves them."""
    totals = {line.entry.player.id: line.total for line in game.lines()}

    def recounted(player: Player) -> Player:
        own, zeros = [turn for turn in game.turns if turn.player.id == player.id], 0
        for turn in own:
            for place, throw in enumerate(turn.throws):
                zeros, _ = count_zeros(zeros, throw.outcome, turn.rules, first=place == 0)
            if turn.third_zero or turn.ending in ("banked", "set"):
                zeros = 0
        opened, zeros = any(turn.points for turn in own), min(zeros, player.first_zeros)
        return replace(player, total=totals.get(player.id, 0), opened=opened, first_zeros=zeros)

    players, departed = tuple(map(recounted, game.players)), tuple(map(recounted, game.departed))
    return replace(game, players=players, departed=departed)


def _settled(game: Game) -> Game:
    """After a change by hand: is the game over, and does any offer still stand?"""
    if game.room is not None:
        game = _within_target(game)
    if game.winner is None and is_won_on_the_spot(game):
        game = crown(_abandoned(game))
    return offered(game, game.offer)


def _within_target(game: Game) -> Game:
    """No total may pass an exact target, and the open throw's keeps follow its player's total."""
    target, turn = game.rules.target, game.turn
    for player in game.everyone:
        if player.total > target:
            raise Illegal(say("play.past_target", name=player.name, target=target))
    if not turn or not game.keeps or game.last_round:
        return game
    throw = turn.throws[-1]
    total, held = game.player.total, throw.held
    options = judge(
        throw.dice, game.rules, total=total, carried=held, first=True, sets=throw.sets
    ).keeps
    if not options:
        raise Illegal(say("play.past_target", name=game.player.name, target=target))
    throw = replace(throw, keeps=options, kept=throw.kept if throw.kept in options else None)
    return replace(game, turn=replace(turn, throws=(*turn.throws[:-1], throw)))


def _abandoned(game: Game) -> Game:
    if not game.turn:
        return game
    return replace(game, turn=None, turns=(*game.turns, replace(game.turn, ending="left")))


def give_turn(game: Game, player_id: int) -> Game:
    """As formats 1 and 2 stored it, with no turn named: any throws in play go along."""
    seat = game.seat_of(player_id)
    if seat is None:
        raise Illegal(say("play.no_such_player"))
    if seat == game.current:
        raise Illegal(say("play.turn_already", name=game.player.name))
    turn = game.turn and replace(game.turn, player=game.players[seat])
    offer = game.offer if game.offer and game.turns[-1].player.id != player_id else None
    played = game.played - {player_id}
    return _settled(replace(game, current=seat, turn=turn, offer=offer, played=played))


def open_turn_for(game: Game, player_id: int) -> Game:
    """Between two turns, make the next one this player's. The round still ends where it did."""
    seat, count = game.seat_of(player_id), len(game.players)
    if seat is None or game.winner is not None:
        return game
    if not game.turns:  # the rounds begin with whoever throws first
        return replace(game, current=seat, played=frozenset())
    if player_id not in game.played:
        return skip(game, player_id)
    # The dice go back, so those who have had them since will have them again.
    places_back = (game.current - seat) % count
    again = {game.players[(seat + place) % count].id for place in range(places_back)}
    return without_own_offer(replace(game, current=seat, played=game.played - again))


def reseat(game: Game, move: Seat) -> Game:
    known = {player.id: player for player in game.everyone}
    listed = {seat.id for seat in move.players}
    if not listed <= {None, *known}:
        raise Illegal(say("play.no_such_player"))
    absent = {(name_key(p.name), p.computer): p for p in known.values() if p.id not in listed}
    players = []
    for seat in move.players:
        if seat.id is not None:
            player = known[seat.id]
        else:  # someone who comes back has their total again
            newcomer = Player(len(known), seat.name, computer=seat.computer)
            player = absent.pop((name_key(seat.name), seat.computer), newcomer)
            known[player.id] = player
        same = was_respelt(player.name, seat.name) if seat.same_person is None else seat.same_person
        if not same and name_key(seat.name) != name_key(player.name):
            player = replace(player, earlier=(*player.earlier, player.name))
        players.append(replace(player, name=seat.name))
    seated = [player.id for player in players]
    departed = tuple(player for player in known.values() if player.id not in seated)
    after = replace(game, players=tuple(players), departed=departed, current=0)
    if game.player.id in seated:
        after = replace(after, current=seated.index(game.player.id))
        if turn := game.turn:  # whoever takes over the seat finishes it
            thrower = replace(turn.player, name=after.player.name, earlier=after.player.earlier)
            after = replace(after, turn=replace(turn, player=thrower))
        return _settled(after)
    return _settled(pass_dice(_abandoned(after), _next_seat(game, seated)))


def _next_seat(game: Game, seated: list[int]) -> int:
    """The seat that throws when the current player leaves: the next, or a newcomer just before."""
    staying = (seated.index(p.id) for p in game.players[game.current :] if p.id in seated)
    seat = next(staying, len(seated))
    had_a_place = game.played | {player.id for player in game.players}
    while game.rulings > 1 and seat and seated[seat - 1] not in had_a_place:
        seat -= 1
    return seat
