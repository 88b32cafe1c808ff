"""Database addresses, as handed to other programs."""

from urllib.parse import parse_qsl, quote, urlencode


def with_options(url: str, options: str) -> str:
    """Add server options to an address, in a form that libpq and SQLAlchemy both read."""
    base, _, query = url.partition("?")
    parameters = dict(parse_qsl(query))
    parameters["options"] = f"{parameters.get('options', '')} {options}".strip()
    return f"postgresql://{base.partition('://')[2]}?{urlencode(parameters, quote_via=quote, safe='/')}"
