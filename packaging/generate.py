"""usage: generate.py TABLE FOLDER

Writes the man page and the shell completions into FOLDER, by filling the lines marked @NAME@ in the
templates beside this file. TABLE is what describe.c prints, and the man page takes its prose from
docs/program.md. So a new command or option needs no edit here.
"""
import re
import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

HERE = Path(__file__).resolve().parent
SCENE_SUFFIXES = ["lua", "json", "gltf", "glb", "obj"]


@dataclass
class Command:
    name: str
    operand: str
    doc: str


@dataclass
class Option:
    name: str
    value: str
    doc: str
    commands: list[str]
    choices: list[str]

    def value_in(self, command: str) -> str:
        """Only `new` takes a demo as an option's value: elsewhere, N|DEMO is a number."""
        return self.value if command == "new" else self.value.removesuffix("|DEMO")


@dataclass
class Program:
    version: str = ""
    commands: list[Command] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)

    def options_of(self, command: Command) -> list[Option]:
        return [option for option in self.options if command.name in option.commands]


def read_table(path: Path) -> Program:
    program = Program()
    for line in path.read_text("utf-8").splitlines():
        kind, *cells = line.split("\t")
        if kind == "version":
            program.version = cells[0]
        elif kind == "command":
            program.commands.append(Command(*cells))
        else:
            name, value, doc, commands, choices = cells
            program.options.append(Option(name, value, doc, commands.split(), choices.split()))
    return program


# --- Completion ---

def offers(placeholder: str, choices: list[str]) -> list[str]:
    """What may stand for a placeholder such as DIR|F.mp4, as the arguments of each template's
    _orrery_offer: `demos`, `folders`, `hosts`, `files`, `.SUFFIX` for some files, or `=WORD`."""
    found = [f"={choice}" for choice in choices]
    for word in re.findall(r"[\w.]+", placeholder):
        if word == "SCENE":
            found += ["demos", "folders", *(f".{suffix}" for suffix in SCENE_SUFFIXES)]
        elif word.startswith("F."):
            found += ["folders", word[1:]]
        else:
            kinds = {"DEMO": ["demos"], "DIR": ["folders"], "HOST": ["hosts"], "F": ["files"]}
            found += kinds.get(word, [])
    return list(dict.fromkeys(found))


def bash(program: Program) -> Iterator[str]:
    for command in program.commands:
        options = program.options_of(command)
        yield f"operands[{command.name}]='{' '.join(offers(command.operand, []))}'"
        yield f"options[{command.name}]='{' '.join(option.name for option in options)}'"
        for option in options:
            if option.value:
                offered = " ".join(offers(option.value_in(command.name), option.choices))
                yield f"values[{command.name}{option.name}]='{offered}'"


def zsh_value(placeholder: str, choices: list[str]) -> str:
    offered = " ".join(f'"{offer}"' for offer in offers(placeholder, choices))
    message = placeholder.strip("[]").replace(":", r"\:")
    return f":{message}:" + (f"{{_orrery_offer {offered}}}" if offered else " ")


def zsh(program: Program) -> Iterator[str]:
    for command in program.commands:
        yield f"commands+={shlex.quote(f'{command.name}:{command.doc}')}"
        if command.operand:
            yield f"operands[{command.name}]={shlex.quote(zsh_value(command.operand, []))}"
        specs = []
        for option in program.options_of(command):
            doc = re.sub(r"[][:\\]", r"\\\g<0>", option.doc)
            value = zsh_value(option.value_in(command.name), option.choices)
            specs.append(f"*{option.name}=[{doc}]{value}" if option.value
                         else f"{option.name}[{doc}]")
        yield f"specs[{command.name}]=" + shlex.quote("\n".join(specs))


def fish_offer(placeholder: str, choices: list[str]) -> str:
    offered = offers(placeholder, choices)
    return f" -a '(__orrery_offer {' '.join(offered)})'" if offered else ""


def fish(program: Program) -> Iterator[str]:
    yield "set -g __orrery_commands " + " ".join(command.name for command in program.commands)
    yield "set -g __orrery_valued " + " ".join(o.name for o in program.options if o.value)
    start = "complete -c orrery -n"
    for command in program.commands:
        yield f"{start} __orrery_wants_command -a {command.name} -d {shlex.quote(command.doc)}"
        if offer := fish_offer(command.operand, []):
            yield f"{start} '__orrery_wants_operand {command.name}'{offer}"
    for option in program.options:
        for value, commands in groupby(option.commands, option.value_in):
            offer = " -x" + fish_offer(value, option.choices) if value else ""
            yield (f"{start} '__orrery_uses {' '.join(commands)}' -l {option.name[2:]}{offer}"
                   f" -d {shlex.quote(option.doc)}")


# --- The man page ---

def escape(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    text = "".join(c if c.isascii() else f"\\[u{ord(c):04X}]" for c in text)
    return "\\&" + text if text.startswith(".") else text


def roff(markdown: str) -> str:
    """A line of Markdown. A link to another page of the manual names that page."""
    def link(match: re.Match[str]) -> str:
        text, page = match[1], match[2].partition("#")[0]
        return text if page in (text, "") or not page.endswith(".md") else f"{text} (in {page})"

    text = re.sub(r"!\[[^]]*]\([^)]*\)", "", markdown)
    parts = escape(re.sub(r"\[([^]]*)]\(([^)]*)\)", link, text)).split("`")
    parts[::2] = [re.sub(r"\*+([^*]+)\*+", r"\\fI\1\\fR", part) for part in parts[::2]]
    parts[1::2] = [rf"\fB{part}\fR" for part in parts[1::2]]
    return "".join(parts)


def usage(literal: str, placeholder: str) -> str:
    return rf"\fB{escape(literal)}\fR" + (rf" \fI{escape(placeholder)}\fR" if placeholder else "")


def table_rows(block: str) -> list[list[str]]:
    """Without the heading."""
    return [[cell.strip().replace(r"\|", "|") for cell in re.split(r"(?<!\\)\|", line)[1:-1]]
            for line in block.splitlines()[2:]]


def option_entries(program: Program, rows: list[list[str]]) -> Iterator[str]:
    """Every option that the program has, in the manual's words where a row is about it alone."""
    for option in program.options:
        heading = f"`{option.name} {option.value}".strip() + "`"
        row = next((row for row in rows if row[0] == heading), None)
        yield from (".TP", usage(option.name, option.value))
        yield roff(row[-1] if row else option.doc + ".")
        if row and row[1]:
            yield roff(f"The default is {row[1]}.")
        if len(option.commands) < len(program.commands):
            yield from (".br", roff("For " + ", ".join(f"`{c}`" for c in option.commands) + "."))


def man_sections(program: Program) -> Iterator[str]:
    text = (HERE.parent / "docs/program.md").read_text("utf-8")
    for block in re.split(r"\n\n+", text[text.index("\n## "):].strip()):
        if heading := re.fullmatch(r"(##+) (.*)", block):
            title = escape(heading[2].replace("`", ""))
            yield f".SH {title.upper()}" if heading[1] == "##" else f".SS {title}"
        elif block.startswith("| Option |"):
            yield from option_entries(program, table_rows(block))
        elif block.startswith("|"):
            for term, *cells in table_rows(block):
                yield from (".TP", roff(term), roff(" ".join(filter(None, cells))))
        elif block.startswith(("    ", "```")):
            lines = [line.removeprefix("    ") for line in block.splitlines() if "```" not in line]
            yield from (".PP", ".EX", *man_example(lines), ".EE")
        elif block.startswith("- "):
            for item in re.split(r"^- ", block, flags=re.MULTILINE)[1:]:
                yield from (r".IP \(bu 2", roff(" ".join(item.split())))
        elif paragraph := roff(" ".join(block.split())):
            yield from (".PP", paragraph)


def man_example(lines: list[str]) -> Iterator[str]:
    """A man page is narrow, so a comment goes above its command."""
    for line in lines:
        command, *comment = re.split(r"\s\s+(?=# )", line, maxsplit=1)
        yield from map(escape, [*comment, command])


def man_synopsis(program: Program) -> Iterator[str]:
    for command in program.commands:
        yield from (usage(f"orrery {command.name}", f"{command.operand} [options]".strip()), ".br")


def fill(name: str, folder: Path, version: str, **parts: Iterator[str]) -> None:
    text = (HERE / name).read_text("utf-8").replace("@VERSION@", version)
    for mark, lines in parts.items():
        before, indent, after = re.split(rf'^( *)(?:#|\.\\") @{mark}@\n', text, flags=re.MULTILINE)
        text = before + "".join(f"{indent}{line}\n" for line in lines) + after
    (folder / name).write_text(text, "utf-8")


def main(table: Path, folder: Path) -> None:
    program = read_table(table)
    fill("orrery.1", folder, program.version, SYNOPSIS=man_synopsis(program),
         SECTIONS=man_sections(program))
    fill("orrery.bash", folder, program.version, TABLES=bash(program))
    fill("orrery.zsh", folder, program.version, TABLES=zsh(program))
    fill("orrery.fish", folder, program.version, TABLES=fish(program))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
