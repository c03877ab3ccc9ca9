"""The sizes past which Discord answers "Invalid Form Body"."""

UPLOAD_BYTES = 10 * 2**20
_COMPONENT_TEXTS = {"custom_id": 100, "label": 80, "placeholder": 150, "value": 4000, "description": 100}


def over_limits(body):
    """What is too long or too many in a message, a form or a list of choices."""
    return [f"{what} is {size}, over {limit}" for what, size, limit in _sizes(body) if size > limit]


def commands_over_limits(commands):
    return [
        f"{what} is {size}, over {limit}" for what, size, limit in _commands(commands, 100) if size > limit
    ]


def _sizes(body):
    yield "content", len(body.get("content") or ""), 2000
    yield "title", len(body.get("title", "")), 45
    yield "custom_id", len(body.get("custom_id", "")), 100
    yield "nonce", len(str(body.get("nonce", ""))), 25
    yield "embeds", len(embeds := body.get("embeds") or []), 10
    texts = [each for embed in embeds for each in _embed(embed)]
    yield from texts
    yield "the embeds' text", sum(size for what, size, _ in texts if what != "fields"), 6000
    yield "rows", len(rows := body.get("components") or []), 5
    every = [each for row in rows for each in row.get("components") or [row, row["component"]]]
    ids = [each["custom_id"] for each in every if "custom_id" in each]
    yield "repeated ids", len(ids) - len(set(ids)), 0
    for row in rows:
        yield "a row", len(row.get("components", ())), 5
    for each in every:
        for name, limit in _COMPONENT_TEXTS.items():
            yield name, len(each.get(name) or ""), limit
        yield from _choices(each.get("options", ()))
    yield from _choices(body.get("choices", ()))


def _embed(embed):
    yield "embed title", len(embed.get("title", "")), 256
    yield "description", len(embed.get("description", "")), 4096
    yield "footer", len(embed.get("footer", {}).get("text", "")), 2048
    yield "fields", len(embed.get("fields", ())), 25
    for field in embed.get("fields", ()):
        yield "field name", len(field["name"]), 256
        yield "field value", len(field["value"]), 1024


def _choices(choices):
    yield "choices", len(choices), 25
    for each in choices:
        for name in ("name", "label", "value", "description"):
            yield f"a choice's {name}", len(str(each.get(name) or "")), 100


def _commands(commands, most):
    yield "commands or options", len(commands), most
    for each in commands:
        yield f"the name {each['name']}", len(each["name"]), 32
        yield f"the description of {each['name']}", len(each.get("description", "")), 100
        yield from _choices(each.get("choices", ()))
        yield from _commands(each.get("options", ()), 25)
