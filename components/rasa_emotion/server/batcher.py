"""Gathers concurrent prompts into batches for one responder."""

import asyncio
from collections.abc import Callable, Sequence

from emotion_models import Prompt, Reply


class QueueFullError(Exception):
    pass


class Batcher:
    """A lone prompt starts at once; those that come while a batch runs make up the next. Nothing waits on a timer."""

    def __init__(self, reply_all: Callable[[Sequence[Prompt]], list[Reply]], batch_size: int, queue_size: int) -> None:
        self._reply_all, self._batch_size, self._queue_size = reply_all, batch_size, queue_size
        self._waiting: dict[asyncio.Future[Reply], Prompt] = {}
        self._worker: asyncio.Task[None] | None = None

    def __len__(self) -> int:
        return len(self._waiting)

    async def reply(self, prompt: Prompt) -> Reply:
        """Cancelling this takes a prompt that is still waiting out of the queue."""
        if len(self._waiting) >= self._queue_size:
            raise QueueFullError
        future: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        self._waiting[future] = prompt
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        try:
            return await future
        finally:
            self._waiting.pop(future, None)

    async def _work(self) -> None:
        while futures := list(self._waiting)[: self._batch_size]:
            await self._answer({future: self._waiting.pop(future) for future in futures})

    async def _answer(self, batch: dict[asyncio.Future[Reply], Prompt]) -> None:
        try:
            replies = await asyncio.to_thread(self._reply_all, list(batch.values()))
        except Exception as error:
            # One bad prompt must not cost the others their replies.
            for future, prompt in batch.items():
                if len(batch) > 1:
                    await self._answer({future: prompt})
                elif not future.done():
                    future.set_exception(error)
            return
        for future, reply in zip(batch, replies, strict=True):
            if not future.done():
                future.set_result(reply)
