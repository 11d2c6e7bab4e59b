"""Paste a remedy into a configuration, as its reader would.

This reads only HCL that is laid out as `terraform fmt` lays it out. Terraform itself then checks
the result.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

# A remedy writes this for the lines of a block that stay as they are.
ELLIPSIS = "# ..."
ONE_LINE_MAP = re.compile(r"(?P<name>\w+) *= \{ (?P<entries>[^{}]+) \}")


@dataclass
class Node:
    """A line, or a block: its first line and the nodes inside it."""

    line: str
    children: list[Node] = field(default_factory=list)

    @property
    def is_block(self) -> bool:
        return self.line.endswith("{")

    @property
    def name(self) -> str:
        """An attribute's name, or a block's type and labels."""
        return self.line.removesuffix("{").split("=")[0].strip()

    def child(self, name: str) -> Node | None:
        return next((child for child in self.children if child.name == name), None)

    def text(self) -> str:
        inside = "".join(child.text() for child in self.children)
        return f"{self.line}\n{inside}}}\n" if self.is_block else f"{self.line}\n{inside}"

    def open_map(self) -> None:
        """Turn `name = { a = 1 }` into a block, so that an entry can be added to it."""
        if match := ONE_LINE_MAP.fullmatch(self.line):
            self.line = f"{match['name']} = {{"
            self.children = [Node(match["entries"])]

    def merge(self, pasted: Node) -> None:
        """Add `pasted` to this block. It replaces an attribute and extends a block of its name."""
        if pasted.line in ("", ELLIPSIS):
            return
        existing = None if pasted.name == "moved" else self.child(pasted.name)
        if existing is None:
            existing = Node(pasted.line)
            self.children.append(existing)
        if pasted.is_block:
            existing.open_map()
            for child in pasted.children:
                existing.merge(child)
        else:
            existing.line = pasted.line


def parse(text: str) -> Node:
    root = Node("")
    open_blocks = [root]
    for line in text.split("\n"):
        node = Node(line.strip())
        if node.line == "}":
            open_blocks.pop()
            continue
        open_blocks[-1].children.append(node)
        if node.is_block:
            open_blocks.append(node)
    return root


def file_for(directory: Path, block: str) -> Path:
    """A resource's lines go where that resource is. All else goes in the root module."""
    if not block.startswith("resource "):
        return directory / "main.tf"
    files = [path for path in directory.rglob("*.tf") if block in path.read_text()]
    if len(files) != 1:
        raise RuntimeError(f"{len(files)} files hold `{block}`")
    return files[0]


def paste(directory: Path, code: str, inside: list[str]) -> None:
    """Paste `code` at the top level, or in the nested blocks that `inside` names."""
    for pasted in parse(code).children:
        path = file_for(directory, inside[0] if inside else pasted.name)
        root = parse(path.read_text())
        target = root
        for name in inside:
            block = target.child(name)
            if block is None:
                raise RuntimeError(f"{path.name} has no block `{name}`")
            target = block
        target.merge(pasted)
        path.write_text(root.text())
