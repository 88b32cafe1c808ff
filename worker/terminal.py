"""What is shown on a terminal: text with no control characters and no passwords, and progress."""

import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tqdm import tqdm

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


def progress(unit: str, total: int | None = None) -> tqdm[Any]:
    """Return a progress bar that shows only on a terminal, and only once the work has taken a second."""
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # Its monitor is a thread, and the caller may fork.
    return tqdm(total=total, unit=f" {unit}", disable=None, delay=1, leave=False)
