"""The ways in which people spell a direction, a driver, or both in one label."""

import re
from functools import lru_cache
from typing import NamedTuple

from extractor.sentences import DOWN, DRIVERS, UP
from extractor.text.normalise import normalise

# Not 上昇 or 減少, which say how the thing moved, and not whether it helped. Nor △, a minus in accounts.
_DIRECTIONS = {
    UP: "up ▲ ↑ ⬆ positive pos plus helped プラス プラス要因 追い風 好影響 増益要因 押し上げ",
    DOWN: "down ▼ ↓ ⬇ negative neg minus hurt マイナス マイナス要因 逆風 向かい風 悪影響 減益要因 押し下げ",
}
_JAPANESE_DRIVERS = {
    "demand": "需要・市況",
    "product": "製品・事業の好不調",
    "initiative": "販売施策・出退店",
    "price": "販売価格・構成",
    "input": "原材料・エネルギー",
    "fx": "為替",
    "labour": "人件費・人手",
    "cost": "経費・効率",
    "supply": "供給・生産",
    "competition": "競争",
    "weather": "天候・災害",
    "pandemic": "感染症",
    "policy": "政策・国際情勢",
    "acquisition": "M&A・連結範囲",
    "timing": "反動・期ずれ",
    "non-operating": "営業外・特別損益",
    "sales": "増収・減収",
}
_WORD = re.compile(r"[▲▼↑↓⬆⬇]|[^\W_ー]+")  # With the IME on, a hyphen comes out as ー.


class Meaning(NamedTuple):
    """Each is empty where a name does not give it."""

    direction: str = ""
    driver: str = ""


def _words(name: str) -> list[str]:
    return _WORD.findall(normalise(name).casefold())


def _meanings() -> dict[str, Meaning]:
    directions = {name: direction for direction, names in _DIRECTIONS.items() for name in names.split()}
    drivers = {"labor": "labour"}
    for driver in DRIVERS:
        japanese = _JAPANESE_DRIVERS[driver]
        drivers |= {"".join(_words(name)): driver for name in (driver, japanese, *japanese.split("・"))}
    meanings = {name: Meaning(driver=driver) for name, driver in drivers.items()}
    for name, direction in directions.items():
        meanings[name] = Meaning(direction)
        for other, driver in drivers.items():
            meanings[name + other] = meanings[other + name] = Meaning(direction, driver)
    return meanings


_MEANINGS = _meanings()


@lru_cache(maxsize=1000)
def meaning(name: str) -> Meaning:
    """Case, width, order and punctuation make no difference. Of “down:inptu”, the direction is still known."""
    words = _words(name)
    if whole := _MEANINGS.get("".join(words)):
        return whole
    directions = {_MEANINGS[word].direction for word in words if word in _MEANINGS} - {""}
    return Meaning(directions.pop()) if len(directions) == 1 else Meaning()
