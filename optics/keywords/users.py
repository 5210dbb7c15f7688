"""The keywords for several users in one test, and for signing in once."""

from collections.abc import Collection

from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group, Trait
from optics.keywords.parameters import LoadedSession, SavedSessionName, UserName
from optics.keywords.registry import keyword
from optics.words import did_you_mean


@keyword(Group.APP, Effect.MANAGE_APP, traits=Trait.NEEDS_NO_APP)
def switch_user(context: Context, name: UserName) -> None:
    """Go on as another user, who has cookies, storage and tabs of their own. Each test starts as `default`.

    A new user has no page yet, so Launch App comes next.
    """
    _let_app_finish(context)
    context.users.switch(name)


@keyword(Group.APP, Effect.READ)
def save_session(context: Context, name: SavedSessionName) -> None:
    """Keep the current user's cookies and storage under a name, in memory and for this run only."""
    _let_app_finish(context)
    context.users.save_session(name)


@keyword(Group.APP, Effect.MANAGE_APP, traits=Trait.NEEDS_NO_APP)
def load_session(context: Context, name: LoadedSession) -> None:
    """Replace the current user's cookies, storage and tabs with what Save Session has kept.

    Unless Launch App comes next, Optics opens the current page again.
    """
    _let_app_finish(context)
    context.users.load_session(name)


def unknown_session(name: str, saved: Collection[str]) -> str:
    return (
        f"no session is saved as '{name}'.{did_you_mean(name, saved)} "
        "Put its Save Session in the Suite Setup, which is all that workers and shards have in common."
    )


def _let_app_finish(context: Context) -> None:
    """A sign-in, or a message to the other user, may still be on its way."""
    if context.driver.platform == "browser" and context.driver.has_app:
        context.driver.settle()
