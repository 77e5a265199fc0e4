"""The formats of text that only a Shoot has."""

import re
from typing import NamedTuple
lazy from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from clusterguard.platforms.text_formats import DNS_NAME, LABEL_KEY, Format, amount, pattern, percent, seconds

_CRON_SHORTHANDS = ("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly")
_TIME_OF_DAY = r"([01][0-9]|2[0-3])([0-5][0-9])([0-5][0-9])([+-])([01][0-9]|2[0-4])([0-5][0-9]|60)"
_IMAGE_HOST = r"[A-Za-z0-9.-]++(:[0-9]+)?/"


class _CronField(NamedTuple):
    least: int
    most: int
    names: str = ""
    """Those of its values, from the least on."""


_CRON_FIELDS = (
    _CronField(0, 59),
    _CronField(0, 23),
    _CronField(1, 31),
    _CronField(1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    _CronField(0, 6, "sun mon tue wed thu fri sat"),
)


def second_of_day(text: str) -> int | None:
    """Seconds after midnight in UTC, for a time such as 220000+0100. The zone can make it negative."""
    match = re.fullmatch(_TIME_OF_DAY, text)
    if not match:
        return None
    hour, minute, second, sign, zone_hours, zone_minutes = match.groups()
    offset = int(sign + zone_hours) * 3600 + int(sign + zone_minutes) * 60
    return int(hour) * 3600 + int(minute) * 60 + int(second) - offset


def _is_cron(text: str) -> bool:
    if text.startswith("@"):
        return text in _CRON_SHORTHANDS or seconds(text.removeprefix("@every ")) is not None
    words = text.split()
    if len(words) != len(_CRON_FIELDS):
        return False
    pairs = zip(words, _CRON_FIELDS, strict=True)
    return all(_is_cron_range(part, field) for word, field in pairs for part in word.split(",") if part)


def _is_cron_range(text: str, field: _CronField) -> bool:
    span, slash, step = text.partition("/")
    if slash and not re.fullmatch(r"\+?0*[1-9][0-9]*", step):
        return False
    ends = span.lower().split("-")
    if ends[0] in ("*", "?"):
        return True
    named = {name: str(number) for number, name in enumerate(field.names.split(), field.least)}
    ends = [named.get(end, end) for end in ends]
    if len(ends) > 2 or not all(re.fullmatch(r"\+?[0-9]{1,18}", end) for end in ends):
        return False
    return field.least <= int(ends[0]) <= int(ends[-1]) <= field.most


def _is_time_zone(text: str) -> bool:
    try:
        return text in ("UTC", "Local") or bool(ZoneInfo(text))
    except ZoneInfoNotFoundError, OSError, ValueError:
        return False


def _is_threshold(text: str) -> bool:
    share, size = percent(text), amount(text)
    if share is not None:
        return share <= 100
    return size is not None and size >= 0


def _is_sysctl(text: str) -> bool:
    *parents, last = parts = text.split(".")
    if len(text) > 4086 or any(len(part) > 255 for part in parts):
        return False
    are_parents_sound = all(re.fullmatch(r"\*|[A-Za-z0-9-][A-Za-z0-9_/-]*", part) for part in parents)
    return are_parents_sound and bool(re.fullmatch(r"[A-Za-z0-9_/-]*[A-Za-z0-9]", last))


def _is_suffix(text: str) -> bool:
    name = text.removeprefix(".")
    return "." in name and bool(DNS_NAME.accepts(name.removesuffix(".")))


CRON = Format("a cron schedule of five fields, with weekdays from 0 to 6", "0 20 * * 1-5", _is_cron)
TIME_ZONE = Format("a time zone", "Europe/Oslo", _is_time_zone)
TIME_OF_DAY = pattern("a time as HHMMSS and a zone's offset", "220000+0100", _TIME_OF_DAY)
THRESHOLD = Format("a quantity that is not negative, or at most 100%", "200Mi", _is_threshold)
SYSCTL = Format("a kernel parameter", "vm.max_map_count", _is_sysctl)
DNS_SUFFIX = Format("a lower-case DNS name with a dot after its first label", ".example.org", _is_suffix)
ANNOTATION_KEY = Format("an annotation's key", "example.org/owner", lambda text: LABEL_KEY.accepts(text.lower()))
CONFIG_KEY = pattern("a ConfigMap's key", "proxy-body-size", r"(?!\.$|\.\.)[A-Za-z0-9_.-]+", 253)
EMAIL = pattern("an email address", "ops@example.org", r"[^@]+@([A-Za-z0-9-]+\.)+[A-Za-z]{2,}")
GIBIBYTES = pattern("a whole number of Gi", "50Gi", "[0-9]+Gi")
COUNT = pattern("a whole number above 0", "20", r"\+?0*[1-9][0-9]*")
ISSUER = pattern(
    "an https URL with no user, query or fragment", "https://id.example.org", r"(?i:https)://[^\s/?#@]++[^?#]*\??#?"
)
CERTIFICATE = pattern(
    "a certificate as PEM",
    "-----BEGIN CERTIFICATE-----",
    r"(?s)(?:(?!-----BEGIN ).)*+-----BEGIN CERTIFICATE-----\s+MI[A-Za-z0-9+/=\s]{100,}+-----END CERTIFICATE-----.*",
)
IMAGE_PATTERN = pattern(
    "an image with no tag or digest, or a prefix that ends in /*",
    "registry.example.org/team/*",
    rf"[^\s*][^*]*/\*|({_IMAGE_HOST})?[a-z0-9][a-z0-9._/-]*",
)
