"""Typed records of the arithmetic. Views read these and work nothing out themselves."""

from typing import Literal

from msgspec import Struct

Cause = Literal["start", "reset", "damage", "absorbed", "healed", "spent", "gained", "set"]
SceneKind = Literal["Episode", "Encounter", "Round"]


class Change(Struct, frozen=True, gc=False):
    """A bank was given a value, perhaps the one that it had."""

    who: str
    bank: str
    before: int
    after: int
    cause: Cause
    note: str = ""


class Adjusted(Struct, frozen=True, gc=False):
    """An amount was changed on its way in, as by a Dodge or a Defense."""

    who: str
    reason: str
    before: int
    after: int


class Damage(Struct, frozen=True, gc=False):
    """What a hit came to for one target. `prevented` is the share of Resistances and Immunities."""

    who: str
    declared: int
    actual: int
    prevented: int = 0
    absorbed: int = 0  # by something that is not a bank


class Stacked(Struct, frozen=True, gc=False):
    who: str
    condition: str
    before: int
    after: int
    note: str = ""


class Became(Struct, frozen=True, gc=False):
    who: str
    before: str
    after: str


class Remark(Struct, frozen=True, gc=False):
    who: str
    text: str


class Skipped(Struct, frozen=True, gc=False):
    who: str
    reason: str


class Left(Struct, frozen=True, gc=False):
    who: str


class Turn(Struct, frozen=True, gc=False):
    who: str


class Scene(Struct, frozen=True, gc=False):
    kind: SceneKind
    number: int
    begins: bool


Step = Change | Adjusted | Damage | Stacked | Became | Remark | Skipped | Left | Turn | Scene
