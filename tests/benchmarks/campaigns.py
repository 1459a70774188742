"""Seeded campaigns that look like years of weekly play, written as scripts."""

from contextlib import suppress
from random import Random

from encounter_log import Campaign, Refusal
from encounter_log_cli.app import dispatch
from encounter_log_cli.session import Session

PLAYERS = ["Kara", "Bram", "Ines", "Dara"]
TYPES = ["sharp", "blunt", "fire", "ice", "shock"]
OPENING = [
    "add Kara --weak fire --bank mana=5",
    "add Bram --resist sharp",
    "add Ines luck=2",
    "add Dara --resist ice --immune shock",
    "condition add Kara cursed",
    "hit Bram 3",
]
LASTING_CONDITION, OLD_HIT = 6, 7


def episode(campaign, dice):
    """About 200 lines: three fights with new NPCs. One line in twenty is a correction."""
    yield "episode start"
    for _ in range(3):
        yield f"add Goblin --count {dice.randint(3, 7)} health={dice.randint(4, 9)}"
        yield "add Ogre --npc health=30 vitality=3 --resist blunt"
        yield "encounter start"
        names = [each.name.replace(" ", "") for each in campaign.story.table.characters.values()]
        yield "initiative " + " ".join(f"{name}={dice.randint(1, 20)}" for name in names)
        first = campaign.story.head + 1
        while campaign.story.head < first + 58:
            if dice.random() < 0.055:
                yield correction(campaign.story, dice, first)
            else:
                yield action(campaign.story.table, dice)
        yield "encounter end --clear-npcs"
        dead = [each.name for each in campaign.story.table.characters.values() if each.dead]
        yield f"revive {','.join(dead)}" if dead else f"recover {dice.choice(PLAYERS)} 6"
    yield "note The party makes camp."
    yield "episode end"


def action(table, dice):
    living = [each.name.replace(" ", "") for each in table.characters.values() if not each.dead]
    anyone, player = dice.choice(living or PLAYERS), dice.choice(PLAYERS)
    choices = {
        "next": 30,
        f"hit {anyone} {dice.randint(1, 8)} {dice.choice(TYPES)}": 38,
        f"hit gob* {dice.randint(1, 4)} fire": 2,
        f"heal {player} {dice.randint(2, 8)}": 7,
        f"shield {player} {dice.randint(2, 6)}": 4,
        f"hook gain {player}": 7,
        f"hook spend {player}": 3,
        f"luck spend {player}": 3,
        f"condition add {anyone} dazed --rounds 1": 6,
    }
    return dice.choices(list(choices), list(choices.values()))[0]


def correction(story, dice, first):
    """Most are of this fight; one in ten is of last week's."""
    last_week = dice.random() < 0.1
    entry = dice.randint(first, max(first, story.head)) - 200 * last_week
    if (
        entry <= OLD_HIT + 20
        or entry > story.head
        or story.at(entry).line.action.command() != "hit"
    ):
        return "undo" if story.head > first else "next"
    return dice.choice(
        [
            f"undo {entry}",
            f"amend {entry} --amount {dice.randint(1, 8)}",
            f"insert --after {entry} shield {dice.choice(PLAYERS)} 3",
        ]
    )


def build(path, entries=None, episodes=range(1, 10_000)):
    """Play until there are that many entries, and return the script of what was accepted."""
    Campaign.create(path, "Benchmark").close()
    session, script = Session(path, "bench"), []
    campaign, session.held = session.campaign, []

    def lines():
        yield from OPENING
        for number in episodes:
            yield from episode(campaign, Random(number))

    def play():
        for line in lines():
            if campaign.story.head == entries:
                return
            with suppress(Refusal):
                dispatch(line.split(), session)
                script.append(line)

    campaign.atomically(play)
    session.close()
    return "\n".join(script) + "\n"
