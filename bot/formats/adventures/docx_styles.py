"""Works out how a Word document's paragraphs and runs look, and the numbers that Word would put before them."""

import re
from xml.etree.ElementTree import Element

Look = dict[
    str, str
]  # by Word's names for them, with `name`, `level` and `box` added. A switch is "1" or "0"

_DEEPEST = 20  # styles that are based on one another
_HEADING = re.compile(r"(?:heading|überschrift|titre|t[ií]tulo) ?([1-9])")
_ROMAN = ((10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"))


class WordStyles:
    """A document's styles, each with what it inherits."""

    def __init__(self, root: Element) -> None:
        self._styles = {each.get("styleId", ""): each for each in root.findall("style")}
        self._looks: dict[str, Look] = {}
        self._defaults = _run_look(root.find("docDefaults/rPrDefault/rPr"))
        defaults = (
            name
            for name, each in self._styles.items()
            if each.get("default") and each.get("type") == "paragraph"
        )
        self._usual = next(defaults, "")

    def of_paragraph(self, paragraph: Element) -> Look:
        """How a paragraph looks. A title's `level` is 1, and a first-level heading's is 2."""
        style = self._look(_value(paragraph, "pPr/pStyle") or self._usual)
        return self._defaults | style | _paragraph_look(paragraph.find("pPr"))

    def of_run(self, run: Element) -> Look:
        """How a run differs from its paragraph."""
        properties = run.find("rPr")
        return {} if properties is None else self._look(_value(properties, "rStyle")) | _run_look(properties)

    def _look(self, key: str, depth: int = 0) -> Look:
        if key not in self._looks and key and depth < _DEEPEST:
            style = self._styles.get(key, Element("style"))
            name = (_value(style, "name") or key).lower()
            look = self._look(_value(style, "basedOn"), depth + 1) | {"name": name}
            look |= _run_look(style.find("rPr")) | _paragraph_look(style.find("pPr"))
            if heading := _HEADING.fullmatch(name):
                look["level"] = str(int(heading[1]) + 1)
            elif name in ("title", "subtitle", "author", "date"):
                look["level"] = "1" if name == "title" else "0"
                look |= {} if name == "title" else {"sz": "1", "b": "0"}
            self._looks[key] = look
        return self._looks.get(key, {})


class WordNumbering:
    """Counts the items of a document's lists."""

    def __init__(self, root: Element) -> None:
        kinds = {each.get("abstractNumId"): each for each in root.findall("abstractNum")}
        self._levels = {
            (each.get("numId", ""), int(level.get("ilvl", "0"))): level
            for each in root.findall("num")
            for level in kinds.get(_value(each, "abstractNumId"), each).findall("lvl")[:9]
        }
        self._counts: dict[tuple[str, int], int] = {}

    def next_mark(self, list_id: str, depth: int) -> str:
        """Give what stands before a list's next item, such as `-`, `3.` or `Area B:`, or nothing if it is in none."""
        level = self._levels.get((list_id, depth))
        if level is None or _value(level, "numFmt") == "none":
            return ""
        if _value(level, "numFmt") == "bullet":
            return "  " * depth + "-"
        self._counts[list_id, depth] = self._counts.get((list_id, depth), 0) + 1
        for deeper in range(depth + 1, 9):
            self._counts.pop((list_id, deeper), None)
        pattern = _value(level, "lvlText")[:40]
        return "  " * depth + re.sub(r"%(\d)", lambda slot: self._number(list_id, int(slot[1]) - 1), pattern)

    def _number(self, list_id: str, depth: int) -> str:
        level = self._levels.get((list_id, depth), Element("lvl"))
        number = int(_value(level, "start") or 1) + self._counts.get((list_id, depth), 1) - 1
        form, text = _value(level, "numFmt"), str(number)
        if form.endswith("Letter") and 1 <= number <= 26:
            text = chr(ord("A") + number - 1)
        elif form.endswith("Roman") and 1 <= number < 40:
            text = ""
            for worth, letters in _ROMAN:
                times, number = divmod(number, worth)
                text += letters * times
        return text.lower() if form.startswith("lower") else text


def _value(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else found.get("val", "")


def _run_look(properties: Element | None) -> Look:
    look = {}
    for each in () if properties is None else properties:
        if each.tag in ("b", "i"):
            look[each.tag] = "0" if each.get("val") in ("0", "false", "off") else "1"
        elif each.tag == "sz":
            look["sz"] = each.get("val", "20")
    return look


def _paragraph_look(properties: Element | None) -> Look:
    if properties is None:
        return {}
    look = {name: value for name in ("numId", "ilvl") if (value := _value(properties, f"numPr/{name}"))}
    if outline := _value(properties, "outlineLvl"):
        look["level"] = str(int(outline) + 2) if 0 <= int(outline) < 9 else "0"
    tint = properties.find("shd")
    is_tinted = tint is not None and tint.get("fill", "auto").lower() not in ("auto", "ffffff")
    if is_tinted or _value(properties, "pBdr/left") not in ("", "nil", "none"):
        look["box"] = "1"
    return look
