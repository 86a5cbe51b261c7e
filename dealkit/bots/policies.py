"""A *policy* as a bot: a function from an observation and a mask to an action."""

from collections.abc import Callable
from typing import Any, Self

from dealkit.arguments import switch
from dealkit.bots.scripts import blamed
from dealkit.bots.sources import Source
from dealkit.episodes import checked_action
from dealkit.errors import InputError, located
from dealkit.many import Bits, Numbers, checked_actions, refuse_strange_actions

GAMES_FOR_A_POLICY = 1024  # in one call of a batched one

Policy = Callable[[Any, Any], Any]  # a batched one takes and gives a row for each game


class PolicyBot:
    """What the bots of `as_bot` share. All games use the one policy, which may be large."""

    def __init__(
        self, policy: Policy, name: str | None, version: str | None, batched: bool
    ) -> None:
        if not callable(policy):
            raise InputError(
                f"{policy!r} is no policy: give a function of an observation and a mask"
            )
        own_name = getattr(policy, "__name__", "")
        self.name = name or (own_name if own_name.isidentifier() else "policy")
        self.policy = policy
        self.version = version
        self.is_batched = switch(batched)

    @property
    def watched_by_a_store(self) -> object:
        """A policy's file may bring a whole library, so it is read only if games can be reused."""
        return self if self.version is None else self.policy

    def action(self, observation: Bits, mask: Bits) -> int:
        """In one game."""
        if not self.is_batched:
            return checked_action(self.policy(observation, mask), len(mask))
        [action] = checked_actions(self.policy(observation[None], mask[None]), 1).tolist()
        return checked_action(action, len(mask))

    def actions(self, observations: Bits, masks: Bits) -> Numbers:
        """Of a batched policy. Raises InputError if it fails, or gives what is no action."""
        try:
            answers = self.policy(observations, masks)
        except (Exception, SystemExit) as error:
            file = getattr(getattr(self.policy, "__code__", None), "co_filename", None)
            raise blamed(error, file, "the policy") from error
        with located("the policy's answer"):
            actions = checked_actions(answers, len(masks))
            refuse_strange_actions(actions, masks.shape[1], None)
        return actions

    def __deepcopy__(self, memo: object) -> Self:
        return self


def batched_bot(source: Source | None) -> PolicyBot | None:
    """The bot, if it decides many games in one call."""
    if source and isinstance(source.given, PolicyBot) and source.given.is_batched:
        return source.given
    return None
