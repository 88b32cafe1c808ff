"""Transactions for code on an event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Concatenate

from sqlalchemy import Connection, Engine

from schema.database import transact


class AsyncDatabase:
    """Runs each transaction on one of a few threads of its own, so that slow DNS look-ups cannot hold them up."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._threads = engine, ThreadPoolExecutor(3)

    async def __call__[**P, T](
        self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self.call(lambda: transact(self._engine, work, *args, **kwargs))

    async def autocommit[**P, T](
        self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run statements that need no transaction around them, which spares its two round trips."""

        def run() -> T:
            with self._engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
                return work(db, *args, **kwargs)

        return await self.call(run)

    async def call[**P, T](self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a function that makes its own transactions."""
        return await asyncio.wrap_future(self._threads.submit(function, *args, **kwargs))
