"""How orders and reports cross a cluster: as messages on the streams that Dask keeps open.

A Dask task for each game would cost the scheduler and the worker several times as much. An order
goes through the scheduler, as the runner may have no route to a worker. A report comes back as an
event of `REPORTS`. A stream loses a message only by breaking, and then its worker or its scheduler
is lost to the runner, with all the orders that were out.
"""

from collections.abc import Callable
from typing import Any

REPORTS = "cuplog-reports"
_ORDER = "cuplog-order"


def order_message(address: str, life: str, token: str, ticket: str, order: bytes) -> dict[str, Any]:
    """Return the message that asks the scheduler to pass an order on to one life of a worker."""
    return {"op": _ORDER, "address": address, "life": life, "parts": (token, ticket, order)}


def pass_orders_on(dask_scheduler: Any) -> None:
    """Make a scheduler pass orders on to its workers. Dask runs this there."""

    def pass_on(address: str, life: str, parts: tuple[str, str, bytes], client: str) -> None:
        # A worker that was restarted takes no orders yet, and an unknown message would end it.
        worker = dask_scheduler.workers.get(address)
        if worker and worker.server_id == life:
            dask_scheduler.worker_send(address, {"op": _ORDER, "parts": parts})

    dask_scheduler.stream_handlers[_ORDER] = pass_on


def take_orders(dask_worker: Any, take: Callable[[str, str, bytes], None]) -> None:
    """Make a worker call `take` with each order's token, ticket and pickle, in its event loop."""
    dask_worker.stream_handlers[_ORDER] = lambda parts: take(*parts)
