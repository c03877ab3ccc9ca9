"""A question to the GM that does not move the story."""

from bot.domain.people import Person
from bot.domain.phrases import Phrase
from bot.domain.state import SCENE_ID
from bot.engine.memory.recall import tidy_question
from bot.engine.narration.briefing import brief
from bot.engine.narration.tool_loop import run_tool_loop
from bot.engine.permissions import require_bot_narrates
from bot.engine.prompts import prompt
from bot.engine.table.table import Table
from bot.engine.text import quote, tag

__all__ = ["ask_gm"]

ASK_THEM = Phrase("Ask them in the channel or with `/whisper`. `/recall` searches the story.")


async def ask_gm(table: Table, person: Person, question: str, *, scene: str = SCENE_ID) -> str:
    """Have the GM answer a question out of character. Nothing is stored but the cost."""
    require_bot_narrates(table.campaign, ASK_THEM)
    asked = quote("question", tidy_question(question), by=person.name)
    briefing = await brief(
        table,
        (),
        direction=f"{asked}\n{tag('direction', prompt('question'))}",
        about=question,
        in_story=False,
        scene=scene,
    )
    return (await run_tool_loop(briefing, lambda _: None, purpose="question", may_call_tools=False)).narration
