"""The notes under a summary."""

from solo_sim.plain.premise import Premise


def on_a_premise(premise: Premise) -> list[str]:
    if not premise.settings:
        return []
    notes = ["These figures answer a what-if question, and are no rates of the game."]
    for seat, hand in premise.placed().items():
        if hand:
            notes.append(f"In every deal, seat {seat} holds {' '.join(map(str, hand))}.")
    if premise.history:
        notes.append(
            f"Every game starts with {' '.join(premise.history)}, whatever its players would have"
            " chosen. Where a deal's cards make one of these moves illegal, they are shuffled"
            " again until all are legal."
        )
    return notes
