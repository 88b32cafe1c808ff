"""The one tree of errors. Each message is a single line that names the cause."""


class NewsrakeError(Exception):
    """A failure that the user can act on; the command line shows it without a traceback."""


class UsageError(NewsrakeError):
    """A wrong setting or option."""


class InputError(NewsrakeError):
    """A file or record that cannot be read; the message names its place."""


class MissingExtraError(NewsrakeError):
    """A feature needs libraries from an optional extra."""

    def __init__(self, extra: str) -> None:
        super().__init__(f"this needs the '{extra}' extra: install newsrake again, as in pip install '.[{extra}]'")


class RejectedError(NewsrakeError):
    """An address that gave nothing to store. `reason` is a short code to group by, such as `consent_page`."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}" if self.detail else self.reason


class NotArticleError(RejectedError):
    """The page is something other than an article."""


class NotFeedError(RejectedError):
    """The document is something other than a feed."""
