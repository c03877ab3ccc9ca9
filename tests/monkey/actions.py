"""What the monkey does. Each action also notes which moves the manual says it leaves standing."""

from contextlib import suppress
from copy import deepcopy

from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.story import Post
from bot.engine import branches
from bot.engine.admin.erasure import erase_on
from bot.engine.narration import whispers
from bot.engine.party import membership, moves
from bot.engine.rewind import edits, truncate, undo_redo
from bot.store.campaign import turns
from tests.monkey.world import FORGED_LINE, FORGED_TAG, HOST, PLAYERS, Branch, Said
from tests.support.scribe import markers

ACTIONS = {}
_MOST_BRANCHES = 4


def action(weight):
    def register(function):
        ACTIONS[function] = weight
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
    await whispers.whisper(world.table, by, words(marker))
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
    own = [move for move in await world.waiting() if move.player_id == by.id]
    await with_agreement(world, await undo_redo.undo(world.table, by))
    if own:
        forget(world, [move for move in own if move.audience == own[-1].audience])
    else:
        first = [turn for turn in told if turn.audience in (None, by.id)][-1].number
        forget(world, [move for turn in told if turn.number >= first for move in turn.moves])


@action(1)
async def delete_from(world):
    if public := await public_turns(world):
        first, told, waiting = world.dice.choice(public[-5:]), await world.turns(), await world.waiting()
        await truncate.delete_from(world.table, HOST, first.key, public[-1].key)
        forget(
            world, [*waiting, *(move for turn in told if turn.number >= first.number for move in turn.moves)]
        )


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
    world.branches[made.branch.id] = Branch(deepcopy({marker: world.said[marker] for marker in kept}))
    await play_branch(world, made)


@action(1)
async def switch(world):
    await play_branch(world, world.dice.choice(world.table.server.branches_of(world.table.campaign.id)))


@action(1)
async def erase(world):
    player = world.dice.choice(PLAYERS)
    assert (await erase_on(world.game, "1", player.id)).faults == []
    ever = {marker for marker, by in world.authors.items() if by == player.id}
    world.erased = {*ever, player.id, player.name}
    for each in world.branches.values():
        each.said = {marker: said for marker, said in each.said.items() if said.by != player.id}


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
