"""One take: the model and its tools go round until there is a reply."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bot.domain.model import NO_USAGE, Fault, ModelError, Request, Response, Step, Stop, ToolCall, ToolResult
from bot.engine.billing import credits
from bot.engine.billing.model_calls import call_model
from bot.engine.billing.overflows import overflows_of
from bot.engine.billing.token_budget import answer_tokens, calibrate
from bot.engine.memory.local_scribe import give_way
from bot.engine.narration.briefing import Briefing
from bot.engine.narration.gm_tools.adventure import keep_track
from bot.engine.narration.gm_tools.tool import run_tool
from bot.engine.narration.resolved_first import tidy_up
from bot.engine.narration.streamed_reply import CALL_AS_TEXT, Reply
from bot.engine.prompts import directions
from bot.engine.text import clip

MAX_ROUNDS = 6
_ATTEMPTS = 3
_SHORT_RESULT_TOKENS = 150
_UNSAID = Response("", Stop.DONE, NO_USAGE)


@dataclass(frozen=True, slots=True)
class Take:
    """One telling of a turn."""

    key: str
    narration: str  # empty if the GM waits
    rounds: int


async def run_tool_loop(
    briefing: Briefing, show: Callable[[str], None], *, purpose: str = "turn", may_call_tools: bool = True
) -> Take:
    """Run the model and its tools until there is a reply, and charge for it.

    A turn's charge stands only if its take is committed within the narrator's step.
    """
    table, package, rate = briefing.draft.table, briefing.package, briefing.rate
    credits.note_shortfall(table, short=briefing.is_beyond_means)
    if briefing.is_beyond_means:
        raise credits.shortfall(table)
    package.require_fit()
    key = table.house.new_key()
    give_way()
    with credits.held(table, key, min(briefing.price, credits.available(table))) as hold:
        take = await _go_round(briefing, key, show, purpose=purpose, may_call_tools=may_call_tools)
        if take.narration:
            await tidy_up(briefing.draft)
            await keep_track(briefing.draft)
        overflows_of(table, briefing.model).accepted(package.local_tokens)
        if rate and take.narration:
            price = rate.of(package.reading.gauge.total, table.house.count(take.narration))
            await credits.charge(table, hold, price, awaits_take=purpose == "turn")
    return take


async def _go_round(
    briefing: Briefing, key: str, show: Callable[[str], None], *, purpose: str, may_call_tools: bool
) -> Take:
    table, package, draft = briefing.draft.table, briefing.package, briefing.draft
    reply = Reply(table.house.count, table.options.reply_tokens, show)
    request = Request(
        briefing.narrator,
        package.system,
        package.messages,
        answer_tokens(briefing.model, table.options),
        tuple(tool.spec for tool in briefing.tools),
        may_call_tools=may_call_tools,
        cache=briefing.cache,
        expects_tools=briefing.expects_tools,
    )
    size = package.reading.gauge.total
    awaits_outcome = False  # the model has written nothing since it learned something
    for rounds in range(1, MAX_ROUNDS + 2):  # one to spare, for a server that lets a barred call through
        request, response = await _round(
            briefing, request, reply, purpose=purpose, take_key=key, size=size,
            takes_calls=may_call_tools, awaits_outcome=awaits_outcome,
        )  # fmt: skip
        if response.stop not in (Stop.TOOLS, Stop.PAUSED):
            return Take(key, reply.text, rounds)
        results, brought_news = await _run_calls(briefing, response.calls)
        if draft.waits and not draft.acted:
            return Take(key, "", rounds)
        awaits_outcome = brought_news or (awaits_outcome and not response.text.strip())
        size = max(response.usage.prompt, 0 if briefing.model.billed else size) + response.usage.output
        results, size = _within_budget(briefing, results, size)
        # Prose may tell of a change that was refused, or leave no room for how a roll came out.
        if reply.text and (any(each.is_error for each in results) or (brought_news and reply.full)):
            reply.discard()
            results[-1] = replace(results[-1], text=f"{results[-1].text} {directions()['discarded']}")
        overran = bool(response.calls) and not request.may_call_tools
        if overran and reply.text and not awaits_outcome:
            return Take(key, reply.text, rounds)
        reply.keep_round()
        step = Step(response, tuple(results), directions()["no_more_calls"] if overran else "")
        request = replace(
            request,
            steps=(*request.steps, step),
            may_call_tools=may_call_tools and rounds + 1 < MAX_ROUNDS and size < package.budget.tokens,
        )
    raise _nothing_said()


async def _round(
    briefing: Briefing,
    request: Request,
    reply: Reply,
    *,
    purpose: str,
    take_key: str,
    size: int,
    takes_calls: bool,
    awaits_outcome: bool,
) -> tuple[Request, Response]:
    """Ask until an answer can be used, and return it with the request that got it. No other is acted on."""
    table, failure = briefing.draft.table, _nothing_said()
    takes_calls = takes_calls and bool(request.tools)
    for _ in range(_ATTEMPTS):
        reply.begin_round(tools_may_follow=takes_calls)
        try:
            response = await call_model(
                table, request, purpose=purpose, prompt_tokens=size, take_key=take_key, on_text=reply.hear
            )
        except ModelError as error:
            if error.fault is Fault.TOO_LONG:
                overflows_of(table, briefing.model).refused(briefing.package.local_tokens)
            if not error.may_pass:
                raise
            failure = error
            continue
        if not request.steps:
            await _learn(briefing, response.usage.prompt)
        reply.end_round(response.text, broke_off=response.stop is Stop.LENGTH)
        if _has_lost_calls(request, response) or (response.calls and not takes_calls):
            failure = ModelError(Fault.MALFORMED, "The model could not finish the changes that it began.")
            note = "lost_calls" if takes_calls and request.may_call_tools else "no_more_calls"
        elif response.stop in (Stop.TOOLS, Stop.PAUSED):
            return request, response
        elif not reply.text:
            failure, note = _nothing_said(), "nothing_told"
        elif awaits_outcome and not reply.has_grown:
            awaits_outcome, note = False, "outcome_untold"
        else:
            return request, response
        # The same request would get the same answer.
        request = replace(request, steps=(*request.steps, Step(_UNSAID, note=directions()[note])))
    raise failure


def _has_lost_calls(request: Request, response: Response) -> bool:
    """Whether the prose may rest on a change that will not be made."""
    known = {"", *(tool.name for tool in request.tools)}
    # A cut-off call may have had others after it, so any counts. A finished answer shows all that were meant.
    lost = [name for name in response.lost_calls if name in known or response.stop is not Stop.DONE]
    return bool(lost or CALL_AS_TEXT.search(response.text))


async def _run_calls(briefing: Briefing, calls: Sequence[ToolCall]) -> tuple[list[ToolResult], bool]:
    """The results, and whether any told the model what it could not have known: a roll or a lookup."""
    draft = briefing.draft
    learned = draft.rolled.total() + draft.pages_read
    results = [await run_tool(briefing.tools, draft, call) for call in calls]
    lookups = {tool.name for tool in briefing.tools if not tool.acts}
    return results, draft.rolled.total() + draft.pages_read > learned or any(
        call.name in lookups for call in calls
    )


async def _learn(briefing: Briefing, reported: int) -> None:
    async with briefing.draft.table.db.write() as sql:
        await calibrate(sql, briefing.model, briefing.package.local_tokens, reported)


def _within_budget(
    briefing: Briefing, results: Sequence[ToolResult], size: int
) -> tuple[list[ToolResult], int]:
    """Cut long lookups to what the budget has left. Returns them with the next prompt's size."""
    budget, count = briefing.package.budget, briefing.draft.table.house.count
    kept = []
    for result in results:
        tokens = budget.in_model_tokens(count(result.text))
        allowed = max(int((budget.tokens - size) * 0.9), _SHORT_RESULT_TOKENS)
        if tokens > allowed:
            result = replace(result, text=clip(result.text, len(result.text) * allowed // tokens))
        kept.append(result)
        size += min(tokens, allowed)
    return kept, size


def _nothing_said() -> ModelError:
    return ModelError(Fault.MALFORMED, "The model gave no story back.")
