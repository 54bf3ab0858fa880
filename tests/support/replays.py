"""What a dataset's changes give when every one is applied afresh to its base."""

from spikerate.common import home
from spikerate.results.store import database, history


def replayed(name):
    with database.reading(home.dataset_path(name)) as connection:
        connection.execute("CREATE TEMP TABLE reversals (change INTEGER, records BLOB)")
        base = history._bare(history.read_base(connection))
        return history._applied(connection, history._in_force(connection), 0, base)
