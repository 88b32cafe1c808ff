"""How the value of a setting is read, whether it comes as text or from TOML. A wrong one raises ValueError."""

import math
import re
from collections.abc import Callable
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path


def text(value: object) -> str:
    if not isinstance(value, str) or not value.strip().isprintable():
        raise ValueError("must be one line of text")
    return value.strip()


def path(value: object) -> Path:
    return Path(text(value)).expanduser().absolute()


def word(value: object) -> str:
    return str(value).strip().lower()


def switch(value: object) -> bool:
    if word(value) in {"true", "yes", "on", "1"}:
        return True
    if word(value) in {"false", "no", "off", "0"}:
        return False
    raise ValueError("must be true or false")


def number(least: float, most: float = 1e6) -> Callable[[object], float]:
    def read(value: object) -> float:
        try:
            result = float(str(value))
        except ValueError:
            result = math.nan
        if not least <= result <= most:
            raise ValueError(f"must be a number from {least:g} to {most:.0f}")
        return result

    return read


def whole(least: int, most: int) -> Callable[[object], int]:
    def read(value: object) -> int:
        if not (result := number(least, most)(value)).is_integer():
            raise ValueError("must be a whole number")
        return int(result)

    return read


def choice(*words: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if word(value) not in words:
            raise ValueError(f"must be one of {', '.join(words)}")
        return word(value)

    return read


def _items(value: object) -> list[str]:
    parts = value if isinstance(value, list | tuple) else [value]
    return [item for part in parts for item in re.split(r"[\s,]+", str(part)) if item]


def networks(value: object) -> tuple[IPv4Network | IPv6Network, ...]:
    try:
        return tuple(ip_network(item, strict=False) for item in _items(value))
    except ValueError:
        raise ValueError("must be networks such as 10.0.0.0/8") from None


def number_or_word(value: object) -> int | float | str:
    try:
        result = float(word(value))
    except ValueError:
        return word(value)
    return int(result) if result.is_integer() else result


def numbers(value: object) -> tuple[int | float | str, ...]:
    return tuple(map(number_or_word, _items(value)))


def listen(value: object) -> tuple[str, int]:
    match = re.fullmatch(r"(?:\[?([\w.:-]*?)\]?:)?(\d{1,5})", str(value).strip())
    if not match or int(match[2]) > 65535:
        raise ValueError("must be PORT or HOST:PORT")
    return match[1] or "127.0.0.1", int(match[2])


def url(*schemes: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        scheme, found, rest = (address := text(value)).partition("://")
        if scheme.partition("+")[0] not in schemes or not found:
            raise ValueError(f"must start with {schemes[0]}://")
        # The drivers would take part of such a password for the host, and quote it in their errors.
        if re.search(r"%(?![0-9A-Fa-f]{2})|\s|^[^?]*@[^?]*@|^[^/@]*:[^@]*/[^@?]*@", rest):
            raise ValueError("has a space, %, @ or / that must be percent-encoded, as %20, %25, %40 or %2F")
        return address

    return read


def redis_url(value: object) -> str:
    """Valkey's schemes are other names for those of Redis."""
    return re.sub("^valkey", "redis", url("redis", "rediss", "valkey", "valkeys", "unix")(value))
