from typing import Annotated

from samesay.cli.console import say, say_json
from samesay.cli.options import Json, ModelOptions, text_argument


def command(
    model: ModelOptions,
    left: Annotated[str, text_argument("The first text.")],
    right: Annotated[str, text_argument("The second text.")],
    json: Json = False,
) -> None:
    """Score two texts from 0 to 1."""
    score = model.load().score(left, right)
    say_json({"score": score}) if json else say(f"{score:.4f}")
