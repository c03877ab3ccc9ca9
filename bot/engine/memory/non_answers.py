"""Telling a summary from a refusal, an apology or noise, any of which would take the story out of the GM's memory."""

import regex

from bot.domain.words import words
from bot.engine.text import word_count

# How models begin to decline, in the languages that they are most used in. A record is told in the third person.
_DECLINING = regex.compile(
    r"""\W*(?:
        (?:i(?:['’]?m|\ am)\ (?:\w+\ )?(?:sorry|afraid|unable|not\ able)|sorry\s*[,.!]|i\ apologi[sz]e|my\ apologies
          |i\ (?:can['’]?t|can\ ?not|won['’]t|will\ not|do(?:n['’]t|\ not)\ (?:see|have|feel))|as\ an\ ai
          |unfortunately,?\ i\ |please\ (?:provide|share|paste)|no\ (?:summary|content|text|turns)\ (?:was|were|is)
          |es\ tut\ mir\ leid|tut\ mir\ leid|leider\ kann\ ich|ich\ kann\ (?:\w+\ ){0,4}(?:nicht|keine)
          |(?:je\ suis\ )?désolée?\s*[,.]|je\ ne\ peux\ pas|lo\ siento|no\ puedo|mi\ dispiace|non\ posso
          |desculpe|sinto\ muito|não\ posso|het\ spijt\ me|przepraszam|извините|к\ сожалению,?\ я|я\ не\ могу)
        |申し訳|すみません|(?:很|非常)?抱歉|对不起|對不起|我无法|죄송)""",
    regex.IGNORECASE | regex.VERBOSE,
)
# What is said to the asker, and so is no story: in a short text, a last colon or question, or talk of the task.
_TO_THE_ASKER = regex.compile(
    r"[:：?？]\W*$|\b(?:summari[sz]e|send me|(?:you|please) (?:provide|share|paste)|(?:help|assist) (?:you )?with"
    r"|(?:this|your|that) (?:request|content)|here(?: is|['’]s) (?:the|a|your) (?:\w+ )?summary\W*$)",
    regex.IGNORECASE,
)
_SHORT_WORDS = 60
_LETTER = regex.compile(r"\p{L}")
_LEAST_WORDS = 3
_SHORTEST_TELLING_WORD = 4
_LEAST_KEPT, _LEAST_FROM_THE_STORY = 0.2, 0.5


def has_letters(text: str) -> bool:
    """Whether a text has a letter: false for what is blank, invisible or only punctuation."""
    return bool(_LETTER.search(text))


def is_refusal(text: str) -> bool:
    """Whether it has no letters, or begins as a model does that will not answer."""
    return not has_letters(text) or bool(_DECLINING.match(text))


def is_summary(text: str, replaces: str, material: str, words_asked: int) -> bool:
    """Whether the text may take the place of the summary that it `replaces`, which is empty for a first one.

    In any language, a summary keeps a fair share of the last one's words. If the last was itself a poor one, it is
    enough to be about as rich, in words that come from the `material`.
    """
    if is_refusal(text) or sum(map(has_letters, words(text))) < _LEAST_WORDS:
        return False
    new, old = _telling_words(text), _telling_words(replaces)
    from_the_story = len(new & _telling_words(material))
    is_grounded = bool(new) and from_the_story >= len(new) * _LEAST_FROM_THE_STORY
    if not is_grounded and word_count(text) < _SHORT_WORDS and _TO_THE_ASKER.search(text):
        return False
    expected = min(len(old), words_asked // 2)
    return len(new & old) >= expected * _LEAST_KEPT or (is_grounded and len(new) >= expected / 2)


def _telling_words(text: str) -> set[str]:
    """Short words are in any text. In scripts where one character is a word, they are not."""
    return {
        word
        for word in words(text)
        if has_letters(word)
        and (len(word) >= _SHORTEST_TELLING_WORD or (len(word) == 1 and not word.isascii()))
    }
