import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from mlcore.errors import InputError

TRUTHS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
ABSENT = ("", "none", "auto", "null")
MAX_SET_SIZE = 2000
"""No larger set is proposed, and max_members may not be higher: nobody could judge it."""


def _setting(default: Any, kind: type, help: str, low: float = 0, high: float = 1, optional: bool = False) -> Any:
    return field(default=default, metadata={"help": help, "type": kind, "min": low, "max": high, "optional": optional})


@dataclass(frozen=True)
class BuildSettings:
    """Each field's metadata has `help`, `type`, `min`, `max` and `optional` (whether it may be None)."""

    min_frequency: int | None = _setting(
        None, int, "Follow only pairs found at least this often. Empty suits it to the corpus's size.", 1, 10**9, True
    )
    max_frequency: int | None = _setting(
        None, int, "Follow only pairs found at most this often. Empty means no limit.", 1, 10**9, True
    )
    edge_share: float = _setting(
        0.02, float, "Follow only translations that make up at least this share of a term's uses, from 0 to 1."
    )
    rare_variants: bool = _setting(
        True, bool, "Also follow other spellings and inflections of a translation, however rare they are."
    )
    max_steps: int = _setting(6, int, "How many translations away from its start a set may reach.", 1, 20)
    max_members: int | None = _setting(
        100, int, "The most members of a set; the likeliest stay. Empty means no limit.", 1, MAX_SET_SIZE, True
    )
    min_set_size: int = _setting(1, int, "Propose only sets with at least this many members.", 1, MAX_SET_SIZE)
    term_shaped: bool = _setting(True, bool, "Keep only phrases that look like terms, such as noun phrases.")
    max_proposals: int = _setting(500, int, "The most seeds that one build proposes.", 0, 20_000)

    def __post_init__(self) -> None:
        for setting in fields(self):
            object.__setattr__(
                self, setting.name, _checked(setting.name, getattr(self, setting.name), setting.metadata)
            )
        if self.min_frequency and self.max_frequency and self.min_frequency > self.max_frequency:
            raise InputError("min_frequency is above max_frequency. Lower the one or raise the other.")
        if self.max_members and self.min_set_size > self.max_members:
            raise InputError("min_set_size is above max_members. Lower the one or raise the other.")

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "BuildSettings":
        """Values may be strings as a user types them."""
        names = [setting.name for setting in fields(cls)]
        if unknown := sorted(set(values) - set(names)):
            raise InputError(f"There is no setting called {unknown[0]}. The settings are: {', '.join(names)}.")
        return cls(**values)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def _checked(name: str, value: Any, rules: Mapping[str, Any]) -> Any:
    text = str(value).strip().lower()
    if rules["optional"] and text in ABSENT:
        return None
    if rules["type"] is bool:
        if text not in TRUTHS:
            raise InputError(f"{name} must be true or false, not {value!r}.")
        return TRUTHS[text]
    try:
        number = rules["type"](text)
    except ValueError:
        number = math.nan
    if not rules["min"] <= number <= rules["max"]:
        kind = "a whole number" if rules["type"] is int else "a number"
        choice = ", or none" if rules["optional"] else ""
        raise InputError(f"{name} must be {kind} from {rules['min']:,} to {rules['max']:,}{choice}, not {value!r}.")
    return number


def suited_min_frequency(segments: int) -> int:
    """1 for a small corpus, 2 for a middling one, and the paper's 6 at its 1.8 million segments."""
    return 1 if segments < 5000 else max(2, round(math.sqrt(segments / 50_000)))


PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "paper": {
        "min_frequency": 6,
        "max_frequency": 800,
        "edge_share": 0.0,
        "rare_variants": False,
        "max_members": None,
        "min_set_size": 10,
        "term_shaped": False,
    },
}
