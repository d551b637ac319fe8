"""The errors that are the user's to mend. Anything else that is raised is a bug."""


class TabletopError(Exception):
    """Something that the user can put right. The message names the cause."""


class BadInput(TabletopError):
    """A file, a name or a value that cannot be understood."""


class Refused(TabletopError):
    """A request that is understood, but against the rules. Nothing has changed."""

    def __init__(self, *reasons: str) -> None:
        super().__init__("\n".join(reasons))
        self.reasons = reasons
