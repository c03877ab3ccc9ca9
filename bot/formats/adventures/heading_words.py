"""What a heading says that its section holds, in English, German, Spanish, French and Portuguese."""

import re
from enum import Enum, auto
from unicodedata import normalize


class HeadingTopic(Enum):
    """What a section is about, by its heading alone."""

    CONTENTS = auto()  # or credits, or a licence: nothing in it is of the story
    PEOPLE = auto()
    SECRETS = auto()
    PLACES = auto()
    TREASURE = auto()
    MONSTERS = auto()
    DETAIL = auto()  # of the place that it follows
    OVERVIEW = auto()
    UNKNOWN = auto()


_ARTICLE = r"(?:(?:the|der|die|das|el|l[aeo]s?|l|[oa]s?) )?"
_ADJECTIVES = (
    r"(?:(?:notable|important|key|main|major|minor|other|principal|named|new|fantastic|adventure|dungeon|keyed"
    r"|potential|possible|supporting|town|village|wichtige) )*"
)
_TAIL = r"(?: (?:of|in|at|around|and|for|von|und|de|del|du|des|do|da|y|et|e|importante?s|notables|principa\w+)\b.*)?"
_TOPICS = {
    HeadingTopic.CONTENTS: r"(?:table of )?contents|index|credits|licen[sc]e|legal\b.*|open gam(?:e|ing) license.*"
    r"|inhalt(?:sverzeichnis)?|indice|sommaire|table des matieres|sumario|creditos",
    HeadingTopic.PEOPLE: r"npcs?|non ?player characters|characters|cast|people|dramatis personae|who s who|villains?"
    r"|(?:\w+ )?(?:team|crew|staff|inhabitants)"
    r"|antagonists?|allies|villagers|townsfolk|residents|suspects|personalities|nscs?|personen"
    r"|nichtspielercharaktere|pnjs?|personajes|personnages|personagens|pdms?",
    HeadingTopic.SECRETS: r"(?:[gd]m s? ?)?secrets|clues?|revelations"
    r"|(?:for )?(?:the )?[gd]m(?: s)? (?:eyes )?only|spoilers?"
    r"|what(?: s| is)? (?:really|actually) (?:happened|happening|going on)|truth(?: about .*)?|(?:plot )?twists?"
    r"|geheimnisse|hinweise|wahrheit|secretos|pistas|verdad|indices|verite|segredos|verdade",
    HeadingTopic.PLACES: r"(?:\w+ )?(?:locations|areas(?! of effect)|rooms)|places|sites"
    r"|(?:map|room|area|location|dungeon|encounter) key|key to (?:the )?(?:level|map|dungeon)\b.*"
    r"|(?:room|area|location) descriptions|points of interest|orte|schauplatze|raume|lugares|localizaciones"
    r"|ubicaciones|salas|lieux|salles|locais",
    HeadingTopic.TREASURE: r"treasures?|loot|rewards?|magic(?:al)? items?|schatze?|beute|belohnung(?:en)?|tesoros?"
    r"|recompensas?|tresors?|recompenses?|tesouros?",
    HeadingTopic.MONSTERS: r"monsters?|creatures?|enemies|foes|bestiary|stat ?blocks?|(?:monster|creature|npc) stat\w+"
    r"|gegner|monstruos|monstres|monstros|criaturas",
    HeadingTopic.DETAIL: r"developments?|tactics|traps?|hazards?|(?:general |area "
    r"|room )?features|encounter|combat|exits"
    r"|description|read aloud|boxed text|terrain|secret doors?|puzzle|(?:awarding )?(?:xp|experience(?: points)?)"
    r"|morale|notes?|(?:adjusting|scaling) th(?:e|is) (?:encounter|scene|fight)|role ?playing .*"
    r"|entwicklung|taktik|fallen?|desarrollo|tacticas|trampas?|developpements?|tactiques?|pieges?|armadilhas?",
    HeadingTopic.OVERVIEW: r"intro(?:duction)?|background|backstory|history|summary|synopsis|overview|premise|foreword"
    r"|preface|conclusion|epilogue|aftermath|resolution|ending|rumou?rs|timeline|appendix.*|handouts?.*|hooks?"
    r"|(?:concluding|expanding|customi[sz]ing|running|using|adapting|scaling|ending|continuing|about|how to) .*"
    r"|wrap\w* up|(?:random|wandering) \w+|einleitung|hintergrund|zusammenfassung|introduccion|trasfondo|resumen"
    r"|contexte|resume|introducao|resumo|conclusao",
}
_PATTERNS = {
    topic: re.compile(f"{_ARTICLE}{_ADJECTIVES}(?:{words}){_TAIL}") for topic, words in _TOPICS.items()
}
# From the surest mark of where play begins to the least sure.
_STARTS = [
    re.compile(_ARTICLE + f"(?:{words})")
    for words in (
        r"(?:a )?(?:strong |adventure )?start(?: here)?|opening(?: scene)?|starting (?:scene|point)|cold open"
        r"|(?:start(?:ing| of)?|beginning(?: of)?|opening) (?:th(?:e|is) (?:adventure|game|story|scenario)|play)"
        r"|(?:adventure|story) begins|(?:starker )?einstieg(?: ins abenteuer)?|beginn(?: des abenteuers)?"
        r"|(?:inicio|comienzo|comeco|comenzando|empezando|comecando)(?: (?:de la|da|la|a) aventura)?"
        r"|(?:debut(?: de l aventure)?|commencer l aventure|scene d ouverture)|escena inicial|cena inicial",
        r"(?:scene|szene|escena|cena) (?:1|one|i)|first scene|beginning|getting started",
        r"(?:adventure |plot |story |character )?hooks?|getting the \w+ involved|aufhanger|ganchos?|accroches?",
        r"(?:encounter|act|episode) (?:1|one|i)|prolog(?:ue|o)?",
    )
]
_DIVISION = re.compile(
    r"(?:chapter|part|appendix|section|step|kapitel|teil|anhang|capitulo|parte|chapitre|partie|annexe|apendice)"
    r" (?:\d+|[a-z]|[ivx]+|one|two|three|four|five)\b ?"
)
_KEY = re.compile(
    r"(?:(?P<word>(?i:area|room|location|hex|raum|bereich|[aá]rea|sala|zona|salle|zone|lieu)) #?"
    r"(?:[A-Z]{0,2}\d{1,4}[A-Za-z]?|[A-Z])\b[.:)]?"
    r"|(?P<lettered>[A-Z]{1,2}-?\d{1,3}[a-z]?)\b[.:)]?"
    r"|(?!5[eE]\b)[(#]?\d{1,3}(?:\.\d{1,2}){0,3}[A-Za-z]?(?:[.:)]|(?=\s+[^a-z\d]))|[A-Z][.)])"
    r"(?:\s*[–—-])?(?:\s+|$)"
)
_PLACE_NOUNS = (
    r"inn|tavern|alehouse|shop|store|market(?:place)?|smithy|forge|mill|farm|stables?|barn|temple|shrine|chapel"
    r"|church|abbey|monastery|keep|castle|fort(?:ress)?|(?:watch)?tower|manor|mansion|palace|\w*house|hut|cottage"
    r"|cabin|camp|hideout|lair|den|caves?|caverns?|grotto|mines?|tunnels?|crypts?|tombs?|catacombs|graveyard"
    r"|cemetery|ruins|\w*room|chambers?|hall(?:way)?|corridor|cellars?|basement|attic|kitchens?|library|vault"
    r"|prison|jail|barracks|armou?ry|courtyard|gardens?|gates?|entrance|bridge|road|crossroads|square|docks?"
    r"|harbou?r|forest|woods?|grove|clearing|swamp|marsh|lake|river|island|sewers?|village|town|city|sanctum"
)
_PLACE_NAME = re.compile(rf"(?!\w+ing (?:the|an?) )(?:\w+ ){{0,4}}(?:{_PLACE_NOUNS})(?: of(?: \w+){{1,3}})?")
_SCENE = re.compile(
    r"(?:scene|encounter|event|szene|escena|cena) (?:\d+[a-z]?|[a-z]|[ivx]+|one|two|three|four|five|six)\b *[:.–—-]? *",
    re.IGNORECASE,
)
_OF_A_ROOM = re.compile(
    r"\b(?:th(?:is|e) (?:room|chamber|cave|area|hall)|(?:square|wide|long) room|doors?|ceiling|walls|stairs)\b",
    re.IGNORECASE,
)
_SETTLEMENT = re.compile(r"(?:the )?(?:village|town|city|hamlet|port) of .*")


def topic_of(heading: str) -> HeadingTopic:
    """Say what a heading announces."""
    words = _words(split_key(heading)[1])
    for form in (_DIVISION.sub("", words, count=1), words):
        for topic, pattern in _PATTERNS.items():
            if pattern.fullmatch(form):
                return topic
    return HeadingTopic.UNKNOWN


def start_rank(heading: str) -> int:
    """How surely a heading marks where play begins: 0 if it does not, and more for surer."""
    halves = [_words(half) for half in re.split(r"[:(–—]|\. | - ", split_key(heading)[1], maxsplit=1)]
    ranks = (len(_STARTS) - at for at, start in enumerate(_STARTS) if any(map(start.fullmatch, halves)))
    return next(ranks, 0)


def split_key(heading: str) -> tuple[str, str]:
    """Part a heading into its key on the map, such as `3.` or `Area B:`, if it has one, and its name."""
    key = _KEY.match(heading)
    return (key[0].strip(), heading[key.end() :]) if key else ("", heading)


def has_map_key(heading: str) -> bool:
    """Whether it has a key that only a map would use, and not a number that a list might."""
    key = _KEY.match(re.sub(r"^\d+(?:\.\d+)+ ", "", heading))
    return bool(
        key and (key["word"] or (key["lettered"] and not re.match(r"(?:D|AC|HP|DC|CR)\d\d", heading)))
    )


def is_division(heading: str) -> bool:
    """Whether it is a numbered chapter, part or appendix."""
    return bool(_DIVISION.match(_words(heading)))


def scene_name(heading: str) -> str | None:
    """What follows the number in a heading such as `Scene 2: The Mill`, or None if it is no such heading."""
    numbered = _SCENE.match(heading)
    return heading[numbered.end() :] if numbered else None


def names_a_place(heading: str) -> bool:
    """Whether it ends in a word for a place, as `The Old Mill` does."""
    return bool(_PLACE_NAME.fullmatch(_words(re.sub(r"\([^()]*\)", "", heading))))


def tells_of_a_room(text: str) -> bool:
    """Whether a text opens as the description of a room might."""
    return bool(_OF_A_ROOM.search(text[:300]))


def names_a_settlement(heading: str) -> bool:
    """Whether it is like `The Village of Oakley`."""
    return bool(_SETTLEMENT.fullmatch(_words(heading)))


def _words(heading: str) -> str:
    """Its words, without case or accents."""
    letters = re.sub("[\u0300-\u036f]", "", normalize("NFKD", heading[:120].replace("&", " and ")))
    return " ".join(re.findall(r"[^\W_]+", letters.casefold()))
