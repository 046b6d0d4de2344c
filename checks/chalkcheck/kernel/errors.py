"""How the kernel refuses."""


class KernelError(Exception):
    """A rule does not apply."""


class TooLarge(KernelError):
    """Multiplying out would take too much work."""


class Incomplete(Exception):
    """A search could not finish, for a cause that is no property of the mathematics. `str()` names it."""


class ClockStopped(Incomplete):
    """The solver overran its budget of work, and was killed."""


class SolverFailed(Incomplete):
    """The solver cannot start, or died."""
