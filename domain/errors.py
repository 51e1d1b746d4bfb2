"""Errors whose message is written for the user."""


class CuplogError(Exception):
    """Something failed, and the message says where, what and what next."""

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle it without `__init__`, whose parameters in a subclass are not its `args`."""
        return Exception.__new__, (type(self), *self.args), self.__dict__


class BadInputError(CuplogError):
    """What the user gave cannot be used. Each argument is one problem."""

    def __str__(self) -> str:
        return "\n".join(map(str, self.args))


class RefusedError(BadInputError):
    """The rules do not allow this command now."""
