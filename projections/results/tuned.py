"""Where a tune's parameters stand."""

from attrs import field, frozen

from cuplog.domain.rules.definition import Definition
from cuplog.projections.fields import HIDDEN
from cuplog.projections.results.bracket import Bracket


@frozen
class Tuned:
    """A tune's present values. `parameters` has each by name, unrounded even for an int.

    `playable` has them as an engine is given them. Only an adaptive tune has `intervals`, which
    hold each best value with a chance of 95 %, and `little_effect`: the parameters that can
    probably move by half of their range for less than 10 Elo.
    """

    parameters: dict[str, float]
    playable: dict[str, str]
    iterations_done: int
    iterations: int
    method: str
    intervals: dict[str, tuple[float, float]]
    little_effect: list[str]
    definition: Definition = field(metadata=HIDDEN, repr=False)


def tuned_in(bracket: Bracket) -> Tuned | None:
    """Return where a tune's parameters stand, or None if the event is no tune."""
    if not (tuner := bracket.format.tuner):
        return None
    begun = tuner.begin()
    values = zip(tuner.parameters, bracket.values or begun.values, strict=True)
    by_name = {parameter.name: value for parameter, value in values}
    estimates = dict(zip(by_name, bracket.estimates or begun.estimates, strict=False))
    return Tuned(
        parameters=by_name,
        playable={each.name: each.playable(by_name[each.name]) for each in tuner.parameters},
        iterations_done=bracket.updates,
        iterations=tuner.iterations,
        method="adaptive" if estimates else "spsa",
        intervals={name: (each.low, each.high) for name, each in estimates.items()},
        little_effect=[name for name, each in estimates.items() if each.is_flat],
        definition=bracket.definition,
    )
