"""Every risk bound by name."""

from collections.abc import Mapping

from symluck._text import Index
from symluck.bounds import _compression, _held_out, _margin, _pac_bayes, _refined, _stability, _theorems, _vc
from symluck.bounds._guide import DESCRIPTIONS, TIGHTER
from symluck.engine import Bound
from symluck.lemmas import LEMMAS

_FAMILIES = (_theorems, _refined, _vc, _compression, _margin, _stability, _held_out, _pac_bayes)

_DECLARED = {name: entry for family in _FAMILIES for name, entry in vars(family).items() if isinstance(entry, Bound)}

# A family's file may also hold a lemma that it imports, or a private step on the way to an entry.
catalogue: Mapping[str, Bound] = Index(
    "bound", {name: entry for name, entry in _DECLARED.items() if name == entry.name and name not in LEMMAS}
)

# Help on an entry opens with this. A bound that is derived from the entry does not inherit it.
for _name, _entry in catalogue.items():
    _advice = f" Tighter under the same assumptions: {TIGHTER[_name]}." if _name in TIGHTER else ""
    vars(_entry)["_summary"] = DESCRIPTIONS[_name] + _advice


class _Forgiving(Index[Bound]):
    def _key(self, name: object) -> object:
        return name.strip().lower().replace("-", "_") if isinstance(name, str) else name


# Wherever a name is taken for a bound, a lemma's will do, and hyphens and capitals are forgiven.
by_name: Mapping[str, Bound] = _Forgiving("bound", {**catalogue, **LEMMAS})
