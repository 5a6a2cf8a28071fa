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
from pathlib import Path

LARGEST_LISTING = 60_000
SECONDS_FOR_DXC = 20

NUMBERS = [-2, -1, 0, 1, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 31, 32, 33, 64, 128, 255, 256, 1025, 65537, 2**31 - 1]
FLOATS = ["0.0", "-1.0", "17.0", "-100.0", "0x7FF0000000000000", "0x7FF8000000000000", "undef"]
# A word may be replaced by any other of its group.
WORDS = [
    ["add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "and", "xor"],
    ["fadd", "fsub", "fmul", "fdiv", "frem"],
    ["global", "constant"],
    ["internal", "external", "private", "weak", "linkonce_odr", "common", "available_externally", "appending"],
    ["addrspace(1)", "addrspace(2)", "addrspace(3)", "addrspace(4)", "addrspace(6)"],
    ["nounwind", "readnone", "readonly", "noduplicate", "noreturn", "noinline", "alwaysinline", "argmemonly"],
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
STRINGS = ["", "x", "ps", "vs", "cs", "lib", "SV_Position", "SV_Target", "SV_Nothing", "n" * 70]

Edit = Callable[[str, str, random.Random], str | None]


def replace_one(pattern: str, line: str, rng: random.Random, choose: Callable[[re.Match[str]], str]) -> str | None:
    """Replaces one match of the pattern, if there is any."""
    matches = list(re.finditer(pattern, line))
    if not matches:
        return None
    match = rng.choice(matches)
    return line[: match.start()] + choose(match) + line[match.end() :]


def change_number(line: str, _: str, rng: random.Random) -> str | None:
    def choose(match: re.Match[str]) -> str:
        old = int(match[0])
        return str(rng.choice([old + 1, old - 1, old * 2, old ^ 1 << rng.randrange(34), rng.choice(NUMBERS), rng.choice(NUMBERS)]))

    return replace_one(r"(?<=[ \[<])-?\d+(?![\w.])", line, rng, choose)


def change_operand(line: str, before: str, rng: random.Random) -> str | None:
    """Makes an operand undef, a constant, or a value of its type that an earlier line uses."""

    def choose(match: re.Match[str]) -> str:
        kind = match[1]
        function = before[before.rfind("\ndefine ") :]
        choices = ["undef", rng.choice(FLOATS) if kind in ("half", "float", "double") else "zeroinitializer"]
        choices += rng.choices(re.findall(re.escape(kind) + r" (%[\w.]+)", function) or ["undef"], k=2)
        return f"{kind} {rng.choice(choices)}"

    return replace_one(r"(i\d+|half|float|double|%dx\.types\.\w+|\*) (undef|true|false|-?\d[\w.+-]*|%[\w.]+)", line, rng, choose)


def change_word(line: str, _: str, rng: random.Random) -> str | None:
    patterns = [(rf'(?<![\w.%@"]){re.escape(word)}(?![\w."])', group) for group in WORDS for word in group if word]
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
        r"(?<=[ {])(!|#|label %)(\d+)", line, rng, lambda match: f"{match[1]}{max(0, int(match[2]) + rng.randint(-4, 4))}"
    )


def change_metadata(line: str, _: str, rng: random.Random) -> str | None:
    """Removes, repeats, adds or replaces operands of a node."""
    node = re.fullmatch(r"(!.* = (?:distinct )?!\{)(.*)\}", line)
    if not node:
        return None
    operands = re.findall(r'(?:"[^"]*"|\[[^\]]*\]|\([^)]*\)|<[^>]*>|[^,])+', node[2])
    at = rng.randrange(len(operands) + 1)
    other = rng.choice(["null", "!{}", '!"x"', "i32 0", "i32 1", "i64 4294967297", "i1 true", "float 1.0", "i32 undef"])
    tag = f"i32 {rng.randrange(25)}"
    removed, added = rng.choice(
        [(1, []), (2, []), (1, [other]), (1, [other]), (0, [other]), (0, [tag, other]), (0, operands[at : at + 1]), (0, operands[at : at + 2])]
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


def mutants(listings: list[Path], seed: int) -> Iterator[Mutant]:
    """Draws a shape of line first, so that a rare operation or record is edited as often as a common one."""
    texts = {path: re.sub(r'(?m)^;.*|  ; [^"\n]*$', "", path.read_text(errors="replace")).splitlines() for path in listings}
    by_shape: dict[str, list[tuple[Path, int]]] = defaultdict(list)
    for path, lines in texts.items():
        for number, line in enumerate(lines):
            if line.strip() and "!DI" not in line:
                opcode = re.search(r"@dx\.op\.\w+", line) and re.search(r"\(i32 \d+", line)
                shape = re.sub(r'"[^"]*"|[%@](?!dx\.op)[\w.]+|-?\d[\w.+]*|true|false', "", line)
                # Of operations, only the opcode counts, since their overloads are many and alike.
                by_shape[opcode[0] if opcode else shape[:60]].append((path, number))
    shapes = list(by_shape.values())
    rng = random.Random(seed)
    while True:
        path, number = rng.choice(rng.choice(shapes))
        lines = texts[path]
        before = "\n".join(lines[:number])
        new = rng.choice(EDITS)(lines[number], before, rng)
        if new is not None and new != lines[number]:
            yield Mutant(path, lines[number], new, "\n".join([before, new, *lines[number + 1 :], ""]))


def ask_dxc(mutant: Mutant, dxc: Path, container: Path) -> tuple[str, str]:
    """Gives `unassembled`, `crashed`, `refused` or `accepted`, and what dxv said."""
    listing = container.with_name("mutant.ll")
    listing.write_text(mutant.text)
    try:
        subprocess.run([dxc / "bin/dxa", listing, "-o", container], capture_output=True, timeout=SECONDS_FOR_DXC, check=False)
        if not container.exists():
            return "unassembled", ""
        dxv = subprocess.run([dxc / "bin/dxv", container], capture_output=True, timeout=SECONDS_FOR_DXC, check=False)
    except subprocess.TimeoutExpired:
        return "crashed", ""
    said = (dxv.stdout + dxv.stderr).decode(errors="replace")
    return "crashed" if dxv.returncode < 0 else "refused" if dxv.returncode else "accepted", said[:400]


def ask_ourselves(program: Path, containers: list[Path]) -> dict[str, list[str]]:
    """By the name of a container, its errors."""
    command: list[str | Path] = [program, "--rules", "dxv", "--json", "--files-from", "-"]
    listed = "\n".join(map(str, containers))
    output = subprocess.run(command, input=listed, stdout=subprocess.PIPE, text=True, check=False).stdout
    rows = map(json.loads, output.split("\n")[:-1])
    return {Path(row["file"]).stem: [f"{it['rule']}: {it['message']}" for it in row["findings"]] for row in rows}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dxc", type=Path, help="a DXC folder, with bin/dxa and bin/dxv")
    parser.add_argument("listings", type=Path, nargs="+", help="folders that hold .listing files")
    parser.add_argument("--out", type=Path, default=Path("target/sweep"), help="where the answers stay")
    parser.add_argument("--program", type=Path, default=Path("target/release/dxil-validate"))
    parser.add_argument("--count", type=int, default=2000, help="how many edits to try")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    found = sorted(path for folder in arguments.listings for path in folder.rglob("*.listing"))
    listings = [path for path in found if path.stat().st_size <= LARGEST_LISTING and b"!dx.fnprops" not in path.read_bytes()]
    if not listings:
        sys.exit("no listing was found")
    arguments.out.mkdir(parents=True, exist_ok=True)

    judged: dict[str, tuple[str, bool, str]] = {}
    counts: Counter[str] = Counter()
    for _, mutant in zip(range(arguments.count), mutants(listings, arguments.seed), strict=False):
        answer = arguments.out / f"{mutant.name}.json"
        if not answer.exists():
            answer.write_text(json.dumps(ask_dxc(mutant, arguments.dxc, answer.with_suffix(".dxil"))))
        verdict, said = json.loads(answer.read_text())
        if verdict in ("accepted", "refused"):
            judged[mutant.name] = (f"{mutant.source}\n  - {mutant.old}\n  + {mutant.new}", verdict == "accepted", said)
        else:
            counts[f"DXC: {verdict}"] += 1

    ours = ask_ourselves(arguments.program, [arguments.out / f"{name}.dxil" for name in judged])
    for name, (edit, is_accepted, said) in judged.items():
        errors = ours[name]
        if is_accepted != bool(errors):
            counts["both accept" if is_accepted else "both refuse"] += 1
            continue
        kind = "we alone refuse" if is_accepted else "dxv alone refuses"
        counts[kind] += 1
        why = errors[0] if errors else " ".join(said.split())
        print(f"{kind} {name}, from {edit}\n  {why}")
    print(", ".join(f"{kind}: {count}" for kind, count in sorted(counts.items())))
    return 1 if counts["dxv alone refuses"] else 0


if __name__ == "__main__":
    sys.exit(main())
