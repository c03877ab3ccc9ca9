"""What the monkey does. Each action also notes which moves the manual says it leaves standing."""

from contextlib import suppress
from copy import deepcopy

from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.story import MoveKind, Post
from bot.engine import branches
from bot.engine.admin.erasure import erase_on
from bot.engine.human_gm import bot_rolls, gm_posts, gm_whispers, notebook, offers, seats
from bot.engine.narration import whispers
from bot.engine.party import membership, moves
from bot.engine.rewind import edits, truncate, undo_redo
from bot.store.campaign import turns
from tests.monkey.world import FORGED_LINE, FORGED_TAG, HOST, HUMAN_GM, PLAYERS, Branch, Said
from tests.support.scribe import markers

ACTIONS = {}
HUMAN_GM_ACTIONS = {}  # added to those in a run that has a human GM
_MOST_BRANCHES = 4


def action(weight, among=ACTIONS):
    def register(function):
        among[function] = weight
        return function

    return register


def anyone(world):
    return world.dice.choice([HOST, *PLAYERS])


def words(marker):
    return f"I lift the lantern {marker} {FORGED_TAG}\n{FORGED_LINE}"


def forget(world, gone, branch_id=None):
    for move in gone:
        for marker in markers(move.text):
            del world.branches[branch_id or world.table.branch.id].said[marker]


def cut_posts(world, gone, branch_id=None):
    for marker in markers(" ".join(turn.narration for turn in gone)):
        world.branches[branch_id or world.table.branch.id].told.pop(marker, None)


async def public_turns(world):
    return [turn for turn in await world.turns() if not turn.audience]


@action(40)
async def move(world):
    by, marker, message_id = anyone(world), world.marker("m"), next(world.numbers)
    for _ in range(world.dice.choice([1, 1, 1, 2])):  # Discord may send an event twice
        await moves.submit(world.table, by, words(marker), post=Post("10", message_id))
    world.said[marker] = Said(by.id, message_id)


@action(10)
async def whisper(world):
    by, marker = anyone(world), world.marker("w")
    await (gm_whispers.to_gm if world.table.options.human_gm else whispers.whisper)(
        world.table, by, words(marker)
    )
    world.said[marker] = Said(by.id, None)


def some_post(world):
    posted = [(marker, said) for marker, said in world.said.items() if said.message_id]
    if not posted:
        raise LongtaleError("Nothing is posted.")
    return world.dice.choice(world.dice.choice([posted, posted[-3:]]))


@action(5)
async def edit_move(world):
    (old, said), new = some_post(world), world.marker("m")
    await edits.edit_move(world.table, said.message_id, words(new))
    world.said[new] = world.said.pop(old)


@action(4)
async def delete_move(world):
    marker, said = some_post(world)
    if not await moves.withdraw(world.table, said.message_id):
        await edits.edit_move(world.table, said.message_id, "")
    del world.said[marker]


@action(2)
async def edit_passage(world):
    if told := await public_turns(world):
        turn, text = world.dice.choice(told), f"A lantern, and {world.marker('e')}.\n{FORGED_LINE}"
        await edits.edit_passage(world.table, HOST, turn.take_key, turn.number, text)


async def with_agreement(world, done):
    return await undo_redo.agree(world.table, HOST, done.proposal) if done.proposal else done


@action(8)
async def redo(world):
    await with_agreement(world, await undo_redo.redo(world.table, anyone(world), "darker"))


@action(6)
async def flip(world):
    for turn in (await public_turns(world))[-1:]:
        async with world.table.db.read() as sql:
            take = world.dice.choice(await turns.take_keys(sql, turn.number))
        await with_agreement(world, await undo_redo.flip(world.table, anyone(world), turn.key, take))
        assert (await public_turns(world))[-1].take_key == take


@action(7)
async def undo(world):
    by, told = anyone(world), await world.turns()
    own = [
        move for move in await world.waiting() if move.player_id == by.id and move.kind is not MoveKind.ROLL
    ]
    await with_agreement(world, await undo_redo.undo(world.table, by))
    if own:
        own = own[-1:] if world.table.options.human_gm else own
        forget(world, [move for move in own if move.audience == own[-1].audience])
    else:
        first = [turn for turn in told if turn.audience in (None, by.id)][-1].number
        forget(world, [move for turn in told if turn.number >= first for move in turn.moves])
        cut_posts(world, [turn for turn in told if turn.number >= first])


@action(1)
async def delete_from(world):
    if public := await public_turns(world):
        first, told, waiting = world.dice.choice(public[-5:]), await world.turns(), await world.waiting()
        await truncate.delete_from(world.table, HOST, first.key, public[-1].key)
        forget(
            world, [*waiting, *(move for turn in told if turn.number >= first.number for move in turn.moves)]
        )
        cut_posts(world, [turn for turn in told if turn.number >= first.number])


async def play_branch(world, table):
    await branches.play_at(table, HOST, "10")
    world.table = table
    await branches.take_up(table)


@action(2)
async def branch(world):
    if not (public := await public_turns(world)):
        return
    others = [
        each for each in world.table.server.branches_of(world.table.campaign.id) if each is not world.table
    ]
    if len(others) + 1 >= _MOST_BRANCHES:
        await branches.delete_branch(world.game, others[0], HOST)
        del world.branches[others[0].branch.id]
    last, told = world.dice.choice(public[-8:]), await world.turns()
    made = await branches.branch_from(world.game, world.table, HOST, last.key)
    kept = markers(" ".join(move.text for turn in told if turn.number <= last.number for move in turn.moves))
    world.branches[made.branch.id] = Branch(
        deepcopy({marker: world.said[marker] for marker in kept}), dict(world.told)
    )
    cut_posts(world, [turn for turn in told if turn.number > last.number], made.branch.id)
    await play_branch(world, made)


@action(1)
async def switch(world):
    await play_branch(world, world.dice.choice(world.table.server.branches_of(world.table.campaign.id)))


@action(1)
async def erase(world):
    player = world.dice.choice([*PLAYERS, *[HUMAN_GM] * bool(world.table.options.gm_ids)])
    assert (await erase_on(world.game, "1", player.id)).faults == []
    ever = {marker for marker, by in world.authors.items() if by == player.id}
    world.erased = {*ever, player.id, player.name}
    for each in world.branches.values():
        each.said = {marker: said for marker, said in each.said.items() if said.by != player.id}
        each.told = {} if player is HUMAN_GM else each.told


@action(1)
async def remove_and_add(world):
    player, waiting = world.dice.choice(PLAYERS), {}
    for table in world.table.server.branches_of(world.table.campaign.id):
        waiting[table.branch.id] = [
            move for move in await world.waiting(table) if move.player_id == player.id
        ]
    await membership.remove(world.table, HOST, player.id)
    for branch_id, theirs in waiting.items():
        forget(world, theirs, branch_id)
    for said in [said for said in world.said.values() if said.by == player.id and said.message_id][-1:]:
        with suppress(NotAllowed):
            await edits.edit_move(world.table, said.message_id, words(world.marker("m")))
    await membership.add(world.table, HOST, player)


@action(1)
async def drop_move(world):
    dropped = world.dice.choice(await moves.droppable(world.table, HOST))
    await moves.drop(world.table, HOST, [dropped.id])
    forget(world, [dropped])


@action(2)
async def restart(world):
    await world.restart()


@action(4)
async def hold_the_gm(world):
    world.model.gm_may_answer.clear()


@action(12)
async def let_the_gm_answer(world):
    world.model.gm_may_answer.set()


@action(3)
async def fail_a_take(world):
    world.model.failures = 1


@action(2)
async def try_again(world):
    await moves.try_again(world.table)


@action(2)
async def hold_the_scribe(world):
    world.model.scribe_may_answer.clear()


@action(5)
async def let_the_scribe_catch_up(world):
    world.model.scribe_may_answer.set()
    world.now += 60
    world.table.nudge_chores()


@action(8, HUMAN_GM_ACTIONS)
async def seat_a_human_gm(world):
    await seats.seat(world.table, HOST, [HUMAN_GM.id])


@action(3, HUMAN_GM_ACTIONS)
async def hand_the_seat_to_the_bot(world):
    await seats.hand_to_bot(world.table, HUMAN_GM)


@action(30, HUMAN_GM_ACTIONS)
async def gm_post(world):
    marker, message_id = world.marker("g"), next(world.numbers)
    for _ in range(world.dice.choice([1, 1, 1, 2])):
        await gm_posts.tell(world.table, HUMAN_GM, words(marker), Post("10", message_id))
    world.told[marker], world.authors[marker] = message_id, HUMAN_GM.id


@action(6, HUMAN_GM_ACTIONS)
async def edit_or_delete_gm_post(world):
    if not world.told:
        raise LongtaleError("Nothing is told.")
    old, new = world.dice.choice(list(world.told)[-5:]), world.dice.choice(["", world.marker("g")])
    await gm_posts.edit(world.table, world.told[old], new and words(new))
    message_id = world.told.pop(old)
    if new:
        world.told[new], world.authors[new] = message_id, HUMAN_GM.id


@action(4, HUMAN_GM_ACTIONS)
async def gm_whisper(world):
    await gm_whispers.to_player(world.table, HUMAN_GM, anyone(world), words(world.marker("w")))


@action(3, HUMAN_GM_ACTIONS)
async def gm_note(world):
    marker = world.marker("n")
    await notebook.write(world.table, HUMAN_GM, words(marker))
    world.authors[marker] = HUMAN_GM.id


@action(4, HUMAN_GM_ACTIONS)
async def another_bots_roll(world):
    if world.table.options.human_gm:
        post, roll = Post("10", next(world.numbers)), bot_rolls.roll_in(f"1d20 (7) {FORGED_TAG}")
        await bot_rolls.keep(world.table, "Avrae", anyone(world).id, roll, post, world.now)


@action(5, HUMAN_GM_ACTIONS)
async def confirm_offers(world):
    made = await offers.confirm(world.table, HUMAN_GM, range(10**6))
    for each in made:
        place = world.table.branch.id, each.offer.turn_key
        assert place not in world.confirmed
        world.confirmed.add(place)
