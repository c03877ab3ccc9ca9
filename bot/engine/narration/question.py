"""A question to the GM that does not move the story."""

from bot.domain.people import Person
from bot.domain.state import SCENE_ID
from bot.engine.memory.recall import tidy_question
from bot.engine.narration.briefing import brief
from bot.engine.narration.tool_loop import run_tool_loop
from bot.engine.prompts import prompt
from bot.engine.table.table import Table
from bot.engine.text import quote, tag

__all__ = ["ask_gm"]


async def ask_gm(table: Table, person: Person, question: str, *, scene: str = SCENE_ID) -> str:
    """Have the GM answer a question out of character. Nothing is stored but the cost."""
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
