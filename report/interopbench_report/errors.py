"""The one error that a user can act on."""


class ReportError(Exception):
    """Names a cause and its remedy. The command prints it and exits with status 2."""
