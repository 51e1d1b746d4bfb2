"""Derive each event of a series again from those before it."""

from cuplog.domain.errors import RefusedError
from cuplog.domain.series import decide as rules
from cuplog.domain.series import events as ev
from cuplog.domain.series.state import Series, evolve
from cuplog.domain.tournament.events import Entry, SeriesEvent
from cuplog.projections.audit.findings import Finding
from cuplog.projections.audit.series_head import SeriesStep
from cuplog.projections.results.series import event_text


class SeriesAuditor:
    """Audits a series' log. Feed it every entry in order, and stop at the first finding.

    `steps` has each sound entry. `finals` has the ends that the stages' logs must bear out, by
    the number of their event; an end is excused once its stage is opened again for a reason.
    """

    def __init__(self) -> None:
        self.steps: list[SeriesStep] = []
        self.finals: dict[int, ev.StageFinished] = {}
        self._due: list[SeriesEvent] = []

    @property
    def series(self) -> Series | None:
        return self.steps[-1].series if self.steps else None

    def check(self, entry: Entry) -> Finding | None:
        event = entry.event
        try:
            self._due = self._due or list(rules.decide(self.series, _command_behind(event)))
        except RefusedError as error:
            return Finding(entry.number, f"the rules refuse it: {error}")
        expected = self._due.pop(0) if self._due else None
        if event != expected:
            instead = event_text(expected) or "Nothing is due."
            return Finding(entry.number, f"it does not follow from the events before it. {instead}")
        if entry.ends_decision == bool(self._due):
            return Finding(entry.number, "its decision ends in the wrong place")
        if isinstance(event, ev.StageFinished):
            self.finals[entry.number] = event
        elif isinstance(event, ev.StageRestarted) or (
            isinstance(event, ev.StageReopened) and event.reason
        ):
            self.finals = {n: end for n, end in self.finals.items() if end.stage != event.stage}
        previous = self.steps[-1] if self.steps else None
        self.steps.append(SeriesStep.after(previous, entry, evolve(self.series, event)))
        return None

    def check_end(self, count: int) -> Finding | None:
        return Finding(count + 1, "it is missing from its decision") if self._due else None


def _command_behind(event: object) -> rules.Command:
    match event:
        case ev.SeriesCreated(plan):
            return rules.Create(plan)
        case ev.SeriesAmended(plan, _, reason):
            return rules.Amend(plan, reason)
        case ev.StageFinished(stage, final):
            return rules.Finish(stage, final)
        case ev.StageReopened(stage, cause, reason):
            return rules.Reopen(stage, cause, reason)
        case ev.StageRestarted(stage, cause, reason):
            return rules.Restart(stage, cause, reason)
        case ev.StageRewound(stage, round_number, _, reason):
            return rules.Rewind(stage, round_number, reason)
        case ev.CheckpointRecorded(marks):
            return rules.RecordCheckpoint(marks)
        case ev.TieRuled(_, ahead, reason):
            return rules.RuleOnTie(ahead, reason)
    return rules.GoOn()
