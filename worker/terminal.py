"""Text made safe to show: no control characters, no passwords."""

import re

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")
USER_INFO = re.compile(r"(?<=://)([^\s/:]*):[^\s/]*@")
SECRET_PARAMETER = re.compile(
    r"([?&;][\w.-]*(?:pass|password|passwd|pwd|token|secret|key|auth|signature|sig)=)[^\s&#'\"]+", re.IGNORECASE
)


def redact(text: str) -> str:
    """Hide the password and secret parameters of each address in the text."""
    return SECRET_PARAMETER.sub(r"\1***", USER_INFO.sub(r"\1:***@", text))


def one_line(text: str) -> str:
    """Replace what a terminal would obey instead of showing."""
    return CONTROL.sub(" ", text)


def printable(text: str) -> str:
    return one_line(redact(text))
