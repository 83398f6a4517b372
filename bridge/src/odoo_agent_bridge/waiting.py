"""Calls that wait their turn here, so that they occupy none of Odoo's workers meanwhile.

The addon turns a heavy call away while its agent runs as many as it may. Such a call has not run,
so it is the one request that is sent again. Only the first in a key's line asks; the rest sleep.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from .refusals import Json, Refusal

MAX_WAITING = 100
"""For one key, so that it cannot take all the connections of a bridge that others share."""
FIRST_PAUSE, LONGEST_PAUSE = 0.02, 0.5

Send = Callable[[], Awaitable[Json]]


@dataclass
class _Line:
    front: asyncio.Lock = field(default_factory=asyncio.Lock)
    tools: set[str] = field(default_factory=set)
    """Those that had to wait. A further call of one joins the line without asking first."""
    length: int = 0


# A line lasts while its key has a call under way.
_lines: WeakValueDictionary[tuple[asyncio.AbstractEventLoop, str], _Line] = WeakValueDictionary()


async def in_turn(key: str, tool: str, send: Send, patience: float) -> Json:
    """Send a call. After ``patience`` seconds in line it gets Odoo's answer, whatever that is."""
    loop = asyncio.get_running_loop()
    line, deadline = _lines.setdefault((loop, key), _Line()), loop.time() + patience
    if not (line.length and tool in line.tools) and (result := await _attempt(send)) is not None:
        return result
    if line.length >= MAX_WAITING:
        return await send()
    line.tools.add(tool)
    line.length += 1
    try:
        result = await _from_the_front(line, send, deadline)
    finally:
        line.length -= 1
    return await send() if result is None else result


async def _from_the_front(line: _Line, send: Send, deadline: float) -> Json | None:
    """The deadline ends only a wait, never a request that is under way."""
    try:
        async with asyncio.timeout_at(deadline):
            await line.front.acquire()
    except TimeoutError:
        return None
    try:
        pause = FIRST_PAUSE
        while asyncio.get_running_loop().time() < deadline:
            if (result := await _attempt(send)) is not None:
                return result
            await asyncio.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE)
        return None
    finally:
        line.front.release()


async def _attempt(send: Send) -> Json | None:
    """The call's result, or None if it has to wait."""
    try:
        return await send()
    except Refusal as refused:
        if refused.body.get("cause") != "calls_at_once":
            raise
    return None
