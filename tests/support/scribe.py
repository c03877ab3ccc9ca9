"""A scribe that answers in the right form, and repeats every marker (like @7@) that it is given."""

import json
import re

_MARKER = re.compile(r"@\w+@")
_TURN = re.compile(r'<turn n="(\d+)">(.*?)</turn>', re.DOTALL)
_CORRECTION = re.compile(r'<correction>.*?<turn n="(\d+)">', re.DOTALL)


def markers(text):
    return list(dict.fromkeys(_MARKER.findall(text)))


def faithful_facts(material):
    """A fact for each turn to read that has markers. Each replaces the latest fact that is known."""
    known = re.findall(r"^(\d+)\. ", material.partition("</known>")[0], re.MULTILINE)[-1:]
    facts = [
        {
            "about": "The lantern",
            "kind": "item",
            "fact": f"The lantern showed {' '.join(markers(text)[:20])}.",
        }
        | {"turns": [int(number)], "replaces": [*map(int, known)]}
        for number, text in _TURN.findall(material.partition("<to_read>")[2])
        if markers(text)
    ]
    return json.dumps({"facts": facts})


def faithful(material, *, chapter):
    if "<to_read>" in material:
        return faithful_facts(material)
    if not chapter:
        for number in _CORRECTION.findall(material):
            material = re.sub(rf"^- .* \[{number}\]$", "", material, flags=re.MULTILINE)
        return f"So far: {' '.join(markers(material))}.\n\nNow the party rests."
    turns = _TURN.findall(material)
    marked = [(number, text) for number, text in turns if markers(text)] or turns[:1]
    points = [{"text": f"Then {' '.join(markers(text))}.", "turns": [int(number)]} for number, text in marked]
    return json.dumps({"title": f"From turn {turns[0][0]}", "synopsis": "Things happen.", "points": points})


def faithful_scribe(body):
    """For `ModelServer.scribe`."""
    material = body["messages"][0]["content"][0]["text"]
    return faithful(material, chapter="format" in body.get("output_config", {}))


def scribe_calls(model):
    return [body for body in model.requests if "haiku" in body["model"]]
