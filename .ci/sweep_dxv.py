#!/usr/bin/env python3
"""Compare `dxil-validate --rules dxv` with dxv, on listings that have one edit each.

Each edited listing is assembled by dxa. The containers and dxv's answers stay in the output folder,
so that a later run with the same seed asks DXC only about the edits that are new.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain, islice
from pathlib import Path

LARGEST_LISTING = 60_000
SECONDS_FOR_DXC = 20

# fmt: off
NUMBERS = [
    -2, -1, 0, 1, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 31, 32, 33, 64, 128, 255, 256, 1025, 65537,
    2**31 - 1,
]
FLOATS = ["0.0", "-1.0", "17.0", "-100.0", "0x7FF0000000000000", "0x7FF8000000000000", "undef"]
# A word may be replaced by any other of its group.
WORDS = [
    ["add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "and", "xor"],
    ["fadd", "fsub", "fmul", "fdiv", "frem"],
    ["global", "constant"],
    ["internal", "external", "private", "weak", "linkonce_odr", "common", "available_externally",
     "appending"],
    ["addrspace(1)", "addrspace(2)", "addrspace(3)", "addrspace(4)", "addrspace(6)"],
    ["nounwind", "readnone", "readonly", "noduplicate", "noreturn", "noinline", "alwaysinline",
     "argmemonly"],
    ["noalias", "nocapture", "byval", "sret", "inreg", "signext", "nonnull"],
    ["seq_cst", "monotonic", "acquire", "release", "acq_rel", "unordered"],
    ["true", "false", "undef"],
    ["zeroinitializer", "undef"],
    ["load", "load volatile", "load atomic"],
    ["store", "store volatile"],
    ["call", "tail call", "musttail call", "call fastcc"],
    ["define", "define internal", "define fastcc", "define weak", "define hidden"],
    ["declare", "declare extern_weak", "declare fastcc", "declare dllimport"],
    ["fast", "inbounds", "nuw", "nsw", "unnamed_addr", "distinct", ""],
    ["i1", "i8", "i16", "i32", "i64", "half", "float", "double"],
    ["ret void", "unreachable"],
]
# fmt: on
STRINGS = ["", "x", "ps", "vs", "cs", "lib", "SV_Position", "SV_Target", "SV_Nothing", "n" * 70]

OPERAND = r"(i\d+|half|float|double|%dx\.types\.\w+|\*) (undef|true|false|-?\d[\w.+-]*|%[\w.]+)"

Edit = Callable[[str, str, random.Random], str | None]


def replace_one(
    pattern: str, line: str, rng: random.Random, choose: Callable[[re.Match[str]], str]
) -> str | None:
    """Replaces one match of the pattern, if there is any."""
    matches = list(re.finditer(pattern, line))
    if not matches:
        return None
    match = rng.choice(matches)
    return line[: match.start()] + choose(match) + line[match.end() :]


def change_number(line: str, _: str, rng: random.Random) -> str | None:
    def choose(match: re.Match[str]) -> str:
        old = int(match[0])
        return str(
            rng.choice(
                [
                    old + 1,
                    old - 1,
                    old * 2,
                    old ^ 1 << rng.randrange(34),
                    rng.choice(NUMBERS),
                    rng.choice(NUMBERS),
                ]
            )
        )

    return replace_one(r"(?<=[ \[<])-?\d+(?![\w.])", line, rng, choose)


def earlier_values(kind: str, before: str) -> list[str]:
    """The values of a type that the lines before one, in its function, use."""
    return re.findall(re.escape(kind) + r" (%[\w.]+)", before[before.rfind("\ndefine ") :])


def change_operand(line: str, before: str, rng: random.Random) -> str | None:
    """Makes an operand undef, a constant, or a value of its type that an earlier line uses."""

    def choose(match: re.Match[str]) -> str:
        kind = match[1]
        choices = [
            "undef",
            rng.choice(FLOATS) if kind in ("half", "float", "double") else "zeroinitializer",
        ]
        choices += rng.choices(earlier_values(kind, before) or ["undef"], k=2)
        return f"{kind} {rng.choice(choices)}"

    return replace_one(OPERAND, line, rng, choose)


def change_word(line: str, _: str, rng: random.Random) -> str | None:
    patterns = [
        (rf'(?<![\w.%@"]){re.escape(word)}(?![\w."])', group)
        for group in WORDS
        for word in group
        if word
    ]
    found = [(pattern, group) for pattern, group in patterns if re.search(pattern, line)]
    if not found:
        return None
    pattern, group = rng.choice(found)
    return replace_one(pattern, line, rng, lambda _: rng.choice(group))


def change_string(line: str, _: str, rng: random.Random) -> str | None:
    return replace_one(r'(?<=[! =])"[^"]*"', line, rng, lambda _: f'"{rng.choice(STRINGS)}"')


def change_reference(line: str, _: str, rng: random.Random) -> str | None:
    """Points at a neighbouring node, block or group of attributes."""
    return replace_one(
        r"(?<=[ {])(!|#|label %)(\d+)",
        line,
        rng,
        lambda match: f"{match[1]}{max(0, int(match[2]) + rng.randint(-4, 4))}",
    )


def change_metadata(line: str, _: str, rng: random.Random) -> str | None:
    """Removes, repeats, adds or replaces operands of a node."""
    node = re.fullmatch(r"(!.* = (?:distinct )?!\{)(.*)\}", line)
    if not node:
        return None
    operands = re.findall(r'(?:"[^"]*"|\[[^\]]*\]|\([^)]*\)|<[^>]*>|[^,])+', node[2])
    at = rng.randrange(len(operands) + 1)
    other = rng.choice(
        [
            "null",
            "!{}",
            '!"x"',
            "i32 0",
            "i32 1",
            "i64 4294967297",
            "i1 true",
            "float 1.0",
            "i32 undef",
        ]
    )
    tag = f"i32 {rng.randrange(25)}"
    removed, added = rng.choice(
        [
            (1, []),
            (2, []),
            (1, [other]),
            (1, [other]),
            (0, [other]),
            (0, [tag, other]),
            (0, operands[at : at + 1]),
            (0, operands[at : at + 2]),
        ]
    )
    operands[at : at + removed] = added
    return node[1] + ", ".join(operands) + "}"


def remove_or_repeat(line: str, _: str, rng: random.Random) -> str | None:
    if re.match(r" *[%!@]\S+ = ", line) and not line.startswith(("!dx.", "!llvm.")):
        return None
    return rng.choice(["", f"{line}\n{line}"])


EDITS: list[Edit] = [
    *[change_number, change_operand, change_metadata] * 3,
    change_word,
    change_string,
    change_reference,
    remove_or_repeat,
]


@dataclass
class Mutant:
    """A listing with one line changed."""

    source: Path
    old: str
    new: str
    text: str

    @property
    def name(self) -> str:
        return sha256(self.text.encode()).hexdigest()[:16]


@dataclass
class Line:
    """A line of a listing."""

    source: Path
    lines: list[str]
    number: int

    @property
    def text(self) -> str:
        return self.lines[self.number]

    @property
    def before(self) -> str:
        return "\n".join(self.lines[: self.number])

    def replaced(self, new: str) -> Mutant:
        whole = "\n".join([self.before, new, *self.lines[self.number + 1 :], ""])
        return Mutant(self.source, self.text, new, whole)


def lines_by_shape(listings: list[Path]) -> dict[str, list[Line]]:
    """Groups lines that are alike, so that rare ones can be edited as often as common ones."""
    by_shape: dict[str, list[Line]] = defaultdict(list)
    for path in listings:
        lines = re.sub(r'(?m)^;.*|  ; [^"\n]*$', "", path.read_text(errors="replace")).splitlines()
        for number, line in enumerate(lines):
            if line.strip() and "!DI" not in line:
                opcode = re.search(r"@dx\.op\.\w+", line) and re.search(r"\(i32 \d+", line)
                shape = re.sub(r'"[^"]*"|[%@](?!dx\.op)[\w.]+|-?\d[\w.+]*|true|false', "", line)
                # Of operations, only the opcode counts, since their overloads are many and alike.
                by_shape[opcode[0] if opcode else shape[:60]].append(Line(path, lines, number))
    return by_shape


def edit_every_operand(by_shape: dict[str, list[Line]]) -> Iterator[Mutant]:
    """In two calls of each operation, makes each operand undef, 0, -1 and a value."""
    calls = [lines for shape, lines in by_shape.items() if shape.startswith("(i32 ")]
    for line in (line for lines in calls for line in (lines[0], lines[-1])):
        start = line.text.index("(i32 ")
        _opcode, *operands = re.finditer(OPERAND, line.text[start:])
        for operand in operands:
            kind, (first, last) = operand[1], operand.span(2)
            values = ["undef", "zeroinitializer", *earlier_values(kind, line.before)[-1:]]
            for value in values + ["-1"] * kind.startswith("i"):
                if value != operand[2]:
                    yield line.replaced(
                        line.text[: start + first] + value + line.text[start + last :]
                    )


def edit_at_random(by_shape: dict[str, list[Line]], seed: int) -> Iterator[Mutant]:
    shapes, rng = list(by_shape.values()), random.Random(seed)
    while True:
        line = rng.choice(rng.choice(shapes))
        new = rng.choice(EDITS)(line.text, line.before, rng)
        if new is not None and new != line.text:
            yield line.replaced(new)


def ask_dxc(mutant: Mutant, dxc: Path, container: Path) -> tuple[str, str]:
    """Gives `unassembled`, `crashed`, `refused` or `accepted`, and what dxv said."""
    listing = container.with_name("mutant.ll")
    listing.write_text(mutant.text)
    try:
        subprocess.run(
            [dxc / "bin/dxa", listing, "-o", container],
            capture_output=True,
            timeout=SECONDS_FOR_DXC,
            check=False,
        )
        if not container.exists():
            return "unassembled", ""
        dxv = subprocess.run(
            [dxc / "bin/dxv", container], capture_output=True, timeout=SECONDS_FOR_DXC, check=False
        )
    except subprocess.TimeoutExpired:
        return "crashed", ""
    said = (dxv.stdout + dxv.stderr).decode(errors="replace")
    return "crashed" if dxv.returncode < 0 else "refused" if dxv.returncode else "accepted", said[
        :400
    ]


def ask_ourselves(program: Path, containers: list[Path]) -> dict[str, list[str]]:
    """By the name of a container, its errors."""
    command: list[str | Path] = [program, "--rules", "dxv", "--json", "--files-from", "-"]
    listed = "\n".join(map(str, containers))
    output = subprocess.run(
        command, input=listed, stdout=subprocess.PIPE, text=True, check=False
    ).stdout
    rows = map(json.loads, output.split("\n")[:-1])
    return {
        Path(row["file"]).stem: [f"{it['rule']}: {it['message']}" for it in row["findings"]]
        for row in rows
    }


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dxc", type=Path, help="a DXC folder, with bin/dxa and bin/dxv")
    parser.add_argument("listings", type=Path, nargs="+", help="folders that hold .listing files")
    parser.add_argument(
        "--out", type=Path, default=Path("target/sweep"), help="where the answers stay"
    )
    parser.add_argument("--program", type=Path, default=Path("target/release/dxil-validate"))
    parser.add_argument("--count", type=int, default=2000, help="how many random edits to try")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    found = sorted(path for folder in arguments.listings for path in folder.rglob("*.listing"))
    listings = [
        path
        for path in found
        if path.stat().st_size <= LARGEST_LISTING and b"!dx.fnprops" not in path.read_bytes()
    ]
    if not listings:
        sys.exit("no listing was found")
    arguments.out.mkdir(parents=True, exist_ok=True)

    judged: dict[str, tuple[str, str, str]] = {}
    unassembled: set[str] = set()
    by_shape = lines_by_shape(listings)
    at_random = islice(edit_at_random(by_shape, arguments.seed), arguments.count)
    for mutant in chain(edit_every_operand(by_shape), at_random):
        answer = arguments.out / f"{mutant.name}.json"
        if not answer.exists():
            answer.write_text(
                json.dumps(ask_dxc(mutant, arguments.dxc, answer.with_suffix(".dxil")))
            )
        verdict, said = json.loads(answer.read_text())
        if verdict == "unassembled" or not answer.with_suffix(".dxil").exists():
            unassembled.add(mutant.name)
        else:
            edit = f"{mutant.source}\n  - {mutant.old}\n  + {mutant.new}"
            judged[mutant.name] = (edit, verdict, said)

    counts = Counter({"dxa refuses": len(unassembled)})
    counts["dxv crashes, which counts as refusing"] = sum(
        it[1] == "crashed" for it in judged.values()
    )
    ours = ask_ourselves(arguments.program, [arguments.out / f"{name}.dxil" for name in judged])
    for name, (edit, verdict, said) in judged.items():
        errors, is_accepted = ours[name], verdict == "accepted"
        if is_accepted != bool(errors):
            counts["both accept" if is_accepted else "both refuse"] += 1
            continue
        kind = "we alone refuse" if is_accepted else "dxv alone refuses"
        counts[kind] += 1
        why = errors[0] if errors else " ".join([verdict, *said.split()])
        print(f"{kind} {name}, from {edit}\n  {why}")
    print(", ".join(f"{kind}: {count}" for kind, count in sorted(counts.items())))
    return 1 if counts["dxv alone refuses"] else 0


if __name__ == "__main__":
    sys.exit(main())
