"""What an unquoted YAML scalar means to Pulumi and to Kubernetes, which both read YAML with Go's library."""

import json
import math
import re
from datetime import datetime
from functools import lru_cache
from typing import Any


def _spellings(meanings: dict[str, Any]) -> dict[str, Any]:
    return {form: value for word, value in meanings.items() for form in (word, word.title(), word.upper())}


_WORDS = _spellings({"": None, "~": None, "null": None, "true": True, "false": False})
_KUBERNETES_WORDS = _WORDS | _spellings({"y": True, "yes": True, "on": True, "n": False, "no": False, "off": False})

_INTEGER = re.compile(
    r"[-+]?(0[xX][0-9a-fA-F]{1,16}|0[bB][01]{1,64}|0[oO][0-7]{1,22}|(?P<octal>0[0-7]{0,22})|[1-9]\d{0,18})"
)
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_TIME = re.compile(
    r"(\d{4})-(\d\d?)-(\d\d?)(?:(?:[Tt](?=.*(?:Z|[-+]\d\d:\d\d)$)| )(\d\d?):(\d\d?):(\d\d?)(\.\d+)?(Z|[-+]\d\d:\d\d)?)?"
)
_GO_TIME = re.compile(r"(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d(?:\.\d+)?) ([-+]\d\d)(\d\d) (?:[A-Z]+|[-+]\d{4})")


@lru_cache(maxsize=16384)
def pulumi_scalar(text: str) -> Any:
    if text in _WORDS:
        return _WORDS[text]
    if time := _TIME.fullmatch(text):
        try:
            moment = datetime.strptime(" ".join(time.groups("0")[:6]), "%Y %m %d %H %M %S")
        except ValueError:
            return text
        fraction = (time[7] or "").rstrip("0").rstrip(".")
        return f"{moment.isoformat()[:19]}{fraction}{(time[8] or 'Z').replace('+00:00', 'Z')}"
    return _number(text)


@lru_cache(maxsize=16384)
def kubernetes_scalar(text: str) -> Any:
    return _KUBERNETES_WORDS[text] if text in _KUBERNETES_WORDS else _number(text)


def undo_go_time(value: Any) -> Any:
    """RFC 3339 for a date as Go prints it, which Pulumi hands over and `pulumi config set` writes back."""
    time = isinstance(value, str) and value[4:5] == "-" and _GO_TIME.fullmatch(value)
    return f"{time[1]}T{time[2]}{f'{time[3]}:{time[4]}'.replace('+00:00', 'Z')}" if time else value


def whole(value: Any) -> Any:
    """Numbers cross Pulumi's wire as floats, so 1.0 and 1 are the same."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def as_key(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _number(text: str) -> Any:
    if text[0] not in "0123456789+-." or not text.isascii():
        return text
    digits = text.replace("_", "")
    if integer := _INTEGER.fullmatch(digits):
        return int(digits, 8 if integer["octal"] else 0)
    return whole(float(digits)) if _FLOAT.fullmatch(digits) and math.isfinite(float(digits)) else text
