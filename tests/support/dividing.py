"""Watching a module divide its work among cores."""

from cuplog.adapters import cores


def on_two_cores(monkeypatch, module):
    """Return a list that gets the number of processes of each of the module's divisions."""
    asked = []

    def noted(work, jobs, processes):
        asked.append(processes)
        return cores.map_on_cores(work, jobs, processes)

    monkeypatch.setattr(cores, "usable_cores", lambda: 2)
    monkeypatch.setattr(module, "map_on_cores", noted)
    return asked
