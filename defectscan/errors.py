"""Expected failures. Each message says what failed, where, and what to try."""


class DefectscanError(Exception):
    """A failure that the user can act on; the command prints it and exits with status 2."""


class ConfigError(DefectscanError):
    """A setting or option cannot be used."""


class RepositoryError(DefectscanError):
    """The path, the revision or git itself cannot be used."""


class TrackerError(DefectscanError):
    """The defect tracker could not be read in full."""


class TableError(DefectscanError):
    """An export, label table or data set cannot be understood."""


class UnreadableSourceError(DefectscanError):
    """One source file cannot be measured. The scan goes on and lists it as a skip."""


class CoverageError(DefectscanError):
    """A coverage report cannot be read, or is not about the scanned code."""
