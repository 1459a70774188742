"""Actions about the campaign itself: its start, its house rules and the GM's notes."""

from typing import Any, Self

from encounter_log.actions.base import Action, options
from encounter_log.errors import Malformed, Refusal
from encounter_log.limits import Name, Text
from encounter_log.phrases import Names, titled
from encounter_log.rules import settings
from encounter_log.rules.play import Play
from encounter_log.rules.system import System
from encounter_log.words.desk import Desk
from encounter_log.words.text import prose


class Init(Action, frozen=True, tag="init"):
    """It holds every setting, so that neither a new default nor an edited file rewrites history."""

    rules: Name
    settings: dict[str, Any]
    title: Text = ""

    opens_episode = False

    @classmethod
    def read(cls, desk: Desk) -> Self:
        raise Refusal("This campaign has already begun.")

    def audit(self, system: System) -> None:
        system.read_settings(self.settings)

    def resolve(self, play: Play) -> None:
        play.table.title = self.title
        play.table.settings = play.system.defaults | play.system.read_settings(self.settings)

    def tell(self, names: Names) -> str:
        return titled(f"A {self.rules} campaign begins", self.title)

    def spell(self, names: Names) -> list[str]:
        return [self.title] * bool(self.title) + options(rules=self.rules)


class RulesSet(Action, frozen=True, tag="rules set"):
    settings: dict[str, Any]

    opens_episode = False

    @classmethod
    def read(cls, desk: Desk) -> Self:
        if not (typed := dict(desk.pairs("settings", "KEY=VALUE"))):
            raise Malformed("Name a setting to change.", "list them with: enc rules show")
        return cls(desk.system.read_settings(typed))

    def audit(self, system: System) -> None:
        system.read_settings(self.settings)

    def resolve(self, play: Play) -> None:
        play.settings = play.settings | play.system.read_settings(self.settings)
        play.table.settings = play.settings
        play.everyone()  # so that each is settled under a new cap

    def tell(self, names: Names) -> str:
        return f"House rule: {', '.join(self.spell(names))}"

    def spell(self, names: Names) -> list[str]:
        return [f"{key}={settings.show(value)}" for key, value in self.settings.items()]


class Note(Action, frozen=True, tag="note"):
    text: Text
    secret: bool = False

    opens_episode = False

    @classmethod
    def read(cls, desk: Desk) -> Self:
        if not (text := prose(desk.need("text"))).strip():
            raise Malformed("A note cannot be empty.")
        return cls(text, desk.flag("secret"))

    def resolve(self, play: Play) -> None:
        """A note changes nothing."""

    def tell(self, names: Names) -> str:
        return f"{'Secret note' if self.secret else 'Note'}: {self.text}"

    def spell(self, names: Names) -> list[str]:
        return [*options(secret=self.secret), *["--"] * self.text.startswith("-"), self.text]

    @property
    def for_players(self) -> bool:
        return not self.secret
