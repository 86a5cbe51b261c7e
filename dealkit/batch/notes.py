"""The notes that the batches of both games have."""

from dealkit.spelling import spelled


def on_picked_deals(is_picked: bool, deals: int) -> list[str]:
    if not is_picked or deals < 2:
        return []
    return [
        "These deals were picked, so the figures speak of them alone. For a rate of the game,"
        f" run consecutive deals with {spelled('deals')}."
    ]
