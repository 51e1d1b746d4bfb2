"""A tune under way: its present values, the iterations in play, and what it has measured."""

from collections.abc import Mapping

from attrs import evolve, field, frozen

# What the first and the second entrant play with: for each parameter, the text that is sent.
Sides = tuple[tuple[str, ...], tuple[str, ...]]

# An adaptive tune has five probes for each parameter, in rising order, and compares these pairs.
COMPARISONS = ((1, 3), (0, 2), (2, 4))
# For each sign: its comparison, and 1 if the first side plays the higher probe, or else -1.
SIGNS = {"+": (0, 1), "-": (0, -1), "l": (1, 1), "L": (1, -1), "H": (2, 1), "h": (2, -1)}
_SMALLEST_BATCH = 16


@frozen
class Estimate:
    """What an adaptive tune knows of one parameter after a batch.

    Its best value lies from `low` to `high` with a chance of 95 %, and `chance_flat` is the chance
    that it hardly matters. The outer `probes` are `reach` below and above its value, as shares of
    its range, but for bounds and rounding. `evidence` bears on the traits that all share.
    """

    low: float
    high: float
    chance_flat: float
    reach: tuple[float, float]
    probes: tuple[float, ...]
    evidence: tuple[float, ...]

    @property
    def is_flat(self) -> bool:
        """Whether it is fair to say that half of the range costs less than about 10 Elo."""
        return self.chance_flat >= 0.8


@frozen
class Batch:
    """The iterations up to `last` that an adaptive tune plays with the same probes.

    For each comparison of each parameter, `counts` has its iterations so far, and `leads` the
    higher probe's wins less losses. `squares` is the sum of the iterations' squared leads.
    """

    last: int
    probes: tuple[tuple[float, ...], ...]
    counts: tuple[int, ...]
    leads: tuple[int, ...]
    squares: int = 0

    @classmethod
    def after(cls, iteration: int, estimates: tuple[Estimate, ...]) -> "Batch":
        """Return the next batch. Batches grow, so that even a long tune has about a hundred."""
        zeros = (0,) * (len(COMPARISONS) * len(estimates))
        last = iteration + max(_SMALLEST_BATCH, iteration // 8)
        return cls(last, tuple(each.probes for each in estimates), zeros, zeros)

    def with_iteration(self, signs: str, lead: int) -> "Batch":
        counts, leads = list(self.counts), list(self.leads)
        for first, sign in zip(range(0, len(counts), len(COMPARISONS)), signs, strict=True):
            comparison, direction = SIGNS[sign]
            counts[first + comparison] += 1
            leads[first + comparison] += direction * lead
        squares = self.squares + lead * lead
        return Batch(self.last, self.probes, tuple(counts), tuple(leads), squares)


@frozen
class OpenIteration:
    """An iteration that has begun, and is not counted yet.

    It began when `done_before` others had ended. `lead` is the first side's wins less losses.
    """

    done_before: int
    sides: Sides
    games_ended: int = 0
    lead: int = 0


@frozen
class RunningTune:
    """The state of a tune under way.

    An iteration has `games_each` games. Iterations overlap, so they may end in any order.

    Only an adaptive tune has `estimates` and `batches`. The last two batches are open to play.
    """

    games_each: int
    values: tuple[float, ...]
    done: int = 0
    open: Mapping[int, OpenIteration] = field(factory=dict)
    estimates: tuple[Estimate, ...] = ()
    batches: tuple[Batch, ...] = ()

    def iteration_of(self, game_number: int) -> int:
        return (game_number - 1) // self.games_each + 1

    def games_planned(self, scheduled: int) -> int:
        """Return how many of the scheduled games have their values settled, and so may start."""
        if not self.batches:
            return scheduled
        return min(scheduled, self.batches[-1].last * self.games_each)

    def complete(self) -> int | None:
        """Return an iteration that has ended all its games but not yet moved the values, if any.

        An adaptive tune counts its iterations in order, however they end.
        """
        numbers = self.open.keys() & {self.done + 1} if self.batches else self.open
        ended = (n for n in numbers if self.open[n].games_ended == self.games_each)
        return min(ended, default=None)

    def with_start(self, game_number: int, sides: Sides) -> "RunningTune":
        if (number := self.iteration_of(game_number)) in self.open:
            return self
        return evolve(self, open={**self.open, number: OpenIteration(self.done, sides)})

    def with_result(self, game_number: int, lead: int) -> "RunningTune":
        before = self.open[number := self.iteration_of(game_number)]
        after = evolve(before, games_ended=before.games_ended + 1, lead=before.lead + lead)
        return evolve(self, open={**self.open, number: after})

    def with_update(
        self,
        iteration: int,
        signs: str,
        values: tuple[float, ...],
        estimates: tuple[Estimate, ...] = (),
    ) -> "RunningTune":
        """Count an iteration. New `estimates` end its batch, and plan the one after the next."""
        batches = self.batches
        if batches:
            counted = batches[-2].with_iteration(signs, self.open[iteration].lead)
            batches = (*batches[:-2], counted, batches[-1])
        if estimates:
            batches = (*batches, Batch.after(batches[-1].last, estimates))
        others = dict(self.open)
        others.pop(iteration, None)
        return RunningTune(
            self.games_each, values, self.done + 1, others, estimates or self.estimates, batches
        )
