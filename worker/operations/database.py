"""Reaching the database from outside, and letting the embedded server go again."""

from worker.servers.addresses import with_options
from worker.servers.connect import servers
from worker.servers.shared import Servers
from worker.settings import Settings


def open_address(settings: Settings, owner: bool) -> str:
    """Return an address for psql or pandas, and see to it that the embedded server stays up."""
    options = "-csearch_path=newsrake" + ("" if owner else " -cdefault_transaction_read_only=on")
    with servers(settings) as found:
        # While a service runs, the server is its to stop.
        if found.embedded and not found.valkey.process():
            found.keep_running(True)
        return with_options(found.database_url if owner else found.reader_url, options)


def stop_embedded(settings: Settings) -> bool:
    """Return whether the server has stopped; if a command is using it, it stops when that ends."""
    found = Servers(settings, needs_redis=False)
    if found.places.home.exists():
        found.embedded.clear()
        found.keep_running(False)
        found.enter()
        found.leave()
    return not found.postgres.process()
