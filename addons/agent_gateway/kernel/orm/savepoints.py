"""A savepoint that takes back more than rows."""

import contextlib
from collections.abc import Callable, Iterator

from .types import Cursor, Env


@contextlib.contextmanager
def all_or_nothing(env: Env, *, keep: bool = True) -> Iterator[None]:
    """A savepoint whose rollback also takes back after-commit work and cached values."""
    cr, registry = env.cr, env.registry
    savepoint = cr.savepoint()
    hooks = [
        (h, list(h._funcs), dict(h.data)) for h in (cr.postcommit, cr.prerollback, cr.postrollback)
    ]
    kept = False
    try:
        yield
        kept = keep
    finally:
        if not cr.closed:
            savepoint.close(rollback=not kept)
        if not kept:
            for hook, functions, data in hooks:
                hook.clear()
                hook._funcs.extend(functions)
                hook.data.update(data)
            if registry.cache_invalidated:
                registry.clear_cache(*registry.cache_invalidated)


def flush_completely(env: Env) -> None:
    """Tracking sends its mail just before a commit, and an automation can start it all again."""
    env.flush_all()
    while env.cr.precommit._funcs:
        env.cr.precommit.run()
        env.flush_all()


def after_commit(cr: Cursor) -> list[Callable[[], object]]:
    """The functions that wait for the commit."""
    return list(cr.postcommit._funcs)
