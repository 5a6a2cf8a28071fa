"""Fails if the crate `dxil` has a signature that names a type of ours which it does not export.

Its argument is the folder with rustdoc's JSON for each of our crates.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Name = tuple[str, ...]

TYPE_KINDS = {"struct", "enum", "trait", "type_alias", "union"}
# The keys under which an item lists the items that belong to it.
MEMBER_KEYS = {"fields", "variants", "impls", "items"}


class Docs:
    """Every public item of our crates, by the path at which it is defined."""

    def __init__(self, folder: Path) -> None:
        self.crates: dict[str, Json] = {
            path.stem: json.loads(path.read_text("utf-8")) for path in folder.glob("dxil*.json")
        }
        self.items: dict[Name, tuple[Json, Json]] = {
            tuple(summary["path"]): (crate, crate["index"][key])
            for crate in self.crates.values()
            for key, summary in crate["paths"].items()
            if key in crate["index"] and summary["kind"] in TYPE_KINDS | {"module", "function"}
        }

    def exported(self, crate: Json, item: Json) -> Iterator[tuple[Json, Json]]:
        """The types and functions that can be reached through an item."""
        ((kind, inner),) = item["inner"].items()
        if kind == "module":
            for member in inner["items"]:
                yield from self.exported(crate, crate["index"][str(member)])
        elif kind == "use":
            key = str(inner["id"])
            if key in crate["index"]:
                yield from self.exported(crate, crate["index"][key])
            elif found := self.items.get(name_of(crate, inner["id"])):
                yield from self.exported(*found)
        else:
            yield crate, item


def name_of(crate: Json, item_id: int) -> Name:
    return tuple(crate["paths"].get(str(item_id), {}).get("path", ()))


def named_types(crate: Json, value: Any) -> Iterator[Name]:
    """Each type that is named in a piece of an item, or in the members that it lists."""
    if isinstance(value, list):
        for element in value:
            yield from named_types(crate, element)
    elif isinstance(value, dict) and not value.get("blanket_impl"):
        for key, inner in value.items():
            if key == "resolved_path":
                yield name_of(crate, inner["id"])
            if key in MEMBER_KEYS | {"tuple"} and isinstance(inner, list):
                members = (crate["index"].get(str(it)) for it in inner if isinstance(it, int))
                yield from named_types(crate, [member["inner"] for member in members if member])
            # A conversion from or to a type does not make a caller name it.
            if key != "impl" or inner["trait"] is None:
                yield from named_types(crate, inner)


def main(folder: Path) -> int:
    docs = Docs(folder)
    api = docs.crates["dxil"]
    reached = list(docs.exported(api, api["index"][str(api["root"])]))
    exported = {name_of(crate, item["id"]) for crate, item in reached}
    missing = {
        f"{item['name']} names {'::'.join(name)}"
        for crate, item in reached
        for name in named_types(crate, item["inner"])
        if name and name[0] in docs.crates and name not in exported
    }
    print(*sorted(missing), f"{len(exported)} items, {len(missing)} unnamed types", sep="\n")
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
