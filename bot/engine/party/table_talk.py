"""Recognises the plain English in which players say how long they have, that they are stopping, or what they want next.

Only a message that is that and nothing else counts, so that a character can say the same words in the story.
"""

import re
from collections.abc import Iterable

from bot.domain.story import Move, MoveKind
from bot.engine.party.move_filter import is_aside

MOST_MINUTES = 12 * 60
_LONGEST = 240  # characters of a message that is worth looking at

_NUMBERS = {
    "a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8,
    "nine": 9, "ten": 10, "twelve": 12, "fifteen": 15, "twenty": 20, "twenty five": 25, "thirty": 30, "forty": 40,
    "forty five": 45, "fifty": 50, "sixty": 60, "ninety": 90, "a couple": 2, "a couple of": 2, "a few": 3,
    "another": 1,
}  # fmt: skip
_NUMBER = rf"\d{{1,3}}(?:\.\d{{1,2}})?|{'|'.join(sorted(_NUMBERS, key=len, reverse=True))}"
# Of a range, the shorter time is kept.
_COUNT = rf"(?:{_NUMBER})(?: (?:or |to )?(?:\d{{1,3}}|two|three|four))?"
_HOURS, _MINUTES = r"(?:hours?|hrs?|h)", r"(?:minutes?|mins?|m)"
_LENGTH = (
    r"(?:(?P<half>(?:another |a )?half (?:an )?hour)"
    rf"|(?:another )?(?P<hours>{_COUNT})(?P<and_half> and a half)?(?: more)? ?{_HOURS}"
    rf"(?:(?P<then_half> and a half)|(?: and)? ?(?P<and_minutes>\d\d)(?: ?{_MINUTES})?| or (?:two|three))?"
    rf"|(?:another )?(?P<minutes>{_COUNT})(?: more)? ?{_MINUTES})"
)
_ABOUT = r"(?:(?:about|around|roughly|maybe|like|only|just|approx|approximately|under|probably|up to) )*"
_WE = r"(?:we|i)"
_PLAY = r"(?:the |this |our |tonight's |today's )?(?:session|game)"
_TODAY = (
    r"(?:to?night|today|this (?:evening|afternoon|morning|week|session)|the (?:day|evening|week|session))"
)
_STOP = (
    r"(?:stop|end|finish|pause|break|quit|wrap|wrap (?:it |this |things )?up|leave it|call it|call it quits|end it"
    r"|stop playing|knock off|pack up)"
)
_LEAVE = rf"(?:{_STOP}|log off|sign off|(?P<leaving>go|leave|head out|be done))"
_TIME_LEFT = re.compile(
    rf"(?P<subject>{_WE}(?: (?:only|just|still|probably))?(?: have|'ve|ve)?(?: (?:only|just|still))?(?: have| got)"
    rf"|{_WE} (?:have|can (?:only )?(?:play|stay)(?: for)?)|(?:only )?got"
    rf"|(?:let's|lets|we'll|we're|we are) (?:play|playing) for"
    rf"|(?:(?:{_WE}(?:'ll|'ve)? (?:have to|need to|must|should|got to|gotta)|let's|lets|gotta|we'll) "
    rf"{_LEAVE} in|{_PLAY} ends in|hard stop in))? ?{_ABOUT}{_LENGTH}(?: ?ish| or so| max| tops| at most| more)*"
    rf"(?P<left> left| remaining| to play| to go| of (?:play|playtime|game time))*"
    rf"(?P<real>(?: (?:for|in|of))? (?:{_TODAY}|{_PLAY}|irl|real time|real life))*"
)
_LETS = (
    rf"(?:let's|lets|let us|shall we|should we|can we|time to|it's time to|(?:{_WE}(?:'ll|'d|'re|'m)? )?"
    r"(?:should|can|could|need to|have to|must|better|gotta|will|are going to|going to|gonna)|we'll)"
    r"(?: (?:probably|just|maybe))?"
)
_HERE = r"(?: (?:here|there|now))?"
_STOPPING = re.compile(
    rf"(?:{_LETS} )?call it (?:a (?:night|day|session)|an evening)(?: here| there| now)?"
    rf"|(?:{_LETS} )?{_STOP}{_HERE} (?:for )?{_TODAY}{_HERE}"
    rf"|(?:{_LETS} )?{_STOP} {_PLAY}{_HERE}(?: for {_TODAY})?"
    rf"|{_LETS} (?:wrap (?:it |things )?up|call it|stop playing){_HERE}"
    rf"|{_LETS} (?:pick (?:it|this) up|continue|carry on) (?:again )?next (?:time|week|session)"
    rf"|(?:that's|thats|that is|that'll be|that will be|that'll do|that does) ?(?:it|all|enough|a wrap)? for {_TODAY}"
    rf"|(?:that's|thats) (?:a wrap|all (?:the time )?we have(?: time)? for {_TODAY}|(?:the )?session)"
    rf"|(?:we're|were|we are) (?:all )?(?:done|finished|stopping|out of time){_HERE} (?:for )?{_TODAY}"
    rf"|(?:this is |that's |that seems |seems )?(?:like )?a? ?good (?:place|spot|time) to (?:stop|end) for {_TODAY}"
    rf"|end of (?:the )?session|{_PLAY}(?:'s| is)? over for {_TODAY}|session(?:'s| is)? over|wrap up"
)
# Out of character, these cannot be the party making camp or running short of time in the story.
_STOPPING_ASIDE = re.compile(
    rf"{_LETS} {_STOP}{_HERE}(?: for (?:now|the night))?|(?:we're|we are) (?:done|out of time)(?: for the night)?"
    r"|(?:that's|thats) (?:it|all) for (?:now|the night)|(?:this is |that's )?(?:a )?good (?:place|spot) to stop"
)
_FAREWELL = (
    r"(?:thanks|thank you|thx|ty|cheers|good ?night|night|g'?night|gn|bye|goodbye|gg|(?:good|great|fun|nice) "
    r"(?:game|session)|that was (?:so |really )?(?:fun|great|awesome|good)|see (?:you|ya)(?: all)?"
    r"(?: next (?:time|week))?)(?: for (?:playing|running|the game))?"
)
_FILLER = (
    r"(?:ok|okay|k|alright|all right|right|so|well|hey|hi|oh|and|but|um|yeah|yep|sorry|btw|fyi|heads up|just fyi|ooc"
    r"|just so you know|guys|folks|everyone|everybody|all|y'all|team|friends|gm|dm|i think|i guess|i reckon|actually"
    r"|please|pls|then|though|lol|it's (?:getting )?late)"
)
# Atomic, or a run of "all right" could be divided in more ways than there is time to try.
_PLEASANTRY = rf"(?>(?:{_FAREWELL}|{_FILLER})(?= |$))"
_LEADING = re.compile(rf"^(?:{_PLEASANTRY} )+")
_TRAILING = re.compile(rf"(?:(?<! a)(?<! the) {_PLEASANTRY})+$")
_ONLY_FAREWELL = re.compile(rf"(?:{_PLEASANTRY} )*?{_FAREWELL}(?: {_PLEASANTRY})*")
_IN_STORY = re.compile(r"""["“”«»„*_]|^\s*[-—–>'‘]""")
_CLAUSE_END = re.compile(r"[,;!\n—–]|\.(?!\d)| - | (?:but|so|because) ")
_NOT_WORDS = re.compile(r":\w+:|(?<!\d)\.|\.(?!\d)|[^\w'. ]|_")
_YES = re.compile(r"y|yes|yeah|yep|yup|sure|ok|okay|yes please|wrap|wrap (?:it )?up")
_NO = re.compile(r"n|no|nope|nah|not yet|keep (?:playing|going)")
_NEXT_TIME = re.compile(
    r"^(?:for )?next (?:time|session|week|game)\b|\bnext (?:time|session|week|game)$"
    r"|^(?:i(?:'d| would)? (?:like|love|want) |can we (?:have|get) )?(?:more|less|fewer) .* (?:please|pls)$"
    r"|^(?:i(?:'d| would) (?:like|love)|i want|can we (?:have|get)) (?:to see )?(?:some )?(?:more|less|fewer) "
)
# The present tense, as a move is told, and not a verb of wishing.
_DOING = (
    r" (?!(?:really |just |still |also |kinda )?(?:want|wanna|would|hope|wish|wishes|like|love|think|vote|prefer"
    r"|miss|enjoy|should|could|need|must|deserve|have to|feel|don't|can't|am|guess|reckon|liked|loved|enjoyed)s?\b)"
)


def minutes_left(text: str, *, to_gm: bool = False) -> int | None:
    """Read how long the table has, from "we've got about 90 minutes tonight". None if it says something else.

    What is said `to_gm` is out of character, as an aside is.
    """
    if text.rstrip(" )]").endswith("?"):
        return None
    is_outside = to_gm or is_aside(text)
    for said in _readings(text, is_outside=is_outside):
        if not (found := _TIME_LEFT.fullmatch(said)):
            continue
        # A bare "ten minutes" answers the GM's question, and "we must leave in an hour" is a plan.
        is_clear = found["real"] or (is_outside and (found["subject"] or found["left"]))
        is_plain = found["subject"] and not found["leaving"]
        if (is_clear or is_plain) and 0 < (minutes := _minutes(found)) <= MOST_MINUTES:
            return minutes
    return None


def is_stopping(text: str, *, to_gm: bool = False) -> bool:
    """Say whether it ends the evening, as "that's it for tonight" does."""
    is_outside = to_gm or is_aside(text)
    return any(
        _STOPPING.fullmatch(said) or (is_outside and _STOPPING_ASIDE.fullmatch(said))
        for said in _readings(text, is_outside=is_outside)
    )


def is_farewell(text: str) -> bool:
    """Say whether it is only thanks and goodbyes."""
    return (
        len(text) <= _LONGEST and not _IN_STORY.search(text) and bool(_ONLY_FAREWELL.fullmatch(_bare(text)))
    )


def is_table_talk(move: Move) -> bool:
    """Say whether a move was taken to be about the evening's length, and was kept in case it was not."""
    return move.kind is MoveKind.SAY and (is_stopping(move.text) or minutes_left(move.text) is not None)


def yes_or_no(text: str) -> bool | None:
    """Read a typed answer to the offer of a wrap-up. None if it is not one."""
    said = "" if _IN_STORY.search(text) else _bare(text)
    return True if _YES.fullmatch(said) else False if _NO.fullmatch(said) else None


def is_about_next_time(text: str) -> bool:
    """Say whether it plainly tells what a player wants of the next evening."""
    return not _IN_STORY.search(text) and bool(_NEXT_TIME.search(_bare(text)))


def is_action(text: str, characters: Iterable[str] = ()) -> bool:
    """Say whether it plainly tells what a character says or does: as "I", or by the name of one of `characters`."""
    names = [_bare(each) for each in characters]
    subjects = ["i", "we", *names, *(word for name in names for word in name.split()[:1])]
    said = _bare(text)
    subject = max((each for each in subjects if said.startswith(f"{each} ")), key=len, default=None)
    return bool(_IN_STORY.match(text.lstrip()) or (subject and re.match(_DOING, said[len(subject) :])))


def _readings(text: str, *, is_outside: bool) -> list[str]:
    """The message without its pleasantries, and out of character, each of its clauses too."""
    if len(text) > _LONGEST or (not is_outside and _IN_STORY.search(text)):
        return []
    pieces = map(_bare, [text, *(_CLAUSE_END.split(text.lower()) if is_outside else ())])
    return [each for piece in pieces for each in (piece, _TRAILING.sub("", _LEADING.sub("", piece)))]


def _bare(text: str) -> str:
    return " ".join(_NOT_WORDS.sub(" ", text.lower().replace("’", "'")).split())


def _minutes(found: re.Match[str]) -> int:
    if found["half"]:
        return 30
    if found["minutes"]:
        return round(_number(found["minutes"]))
    halves = bool(found["and_half"] or found["then_half"])
    return round(60 * _number(found["hours"]) + 30 * halves + int(found["and_minutes"] or 0))


def _number(count: str) -> float:
    first = re.match(rf"(?:{_NUMBER})(?= |$)", count)
    assert first
    return _NUMBERS.get(first[0]) or float(first[0])
