"""A kind of import contract that import-linter lacks: nothing but the standard library."""

import ast
import sys
from pathlib import Path

from importlinter import Contract, ContractCheck, fields, output

HOMES = {"horsesense": Path("lib"), "horsesense_book": Path("book")}


def eager_lines(module):
    """The lines of a module that run when it is imported: not functions, and not type hints."""
    path = HOMES[module.partition(".")[0]].joinpath(*module.split("."))
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    text = path.read_text(encoding="utf-8")
    lines = set(range(1, text.count("\n") + 2))
    for node in ast.walk(ast.parse(text)):
        for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
        if for_types or isinstance(node, ast.FunctionDef):
            lines -= set(range(node.lineno, node.body[-1].end_lineno + 1))
    return lines


class StandardLibraryOnly(Contract):
    """The sources import nothing else anywhere. What they use may do so only inside a function,
    for a caller who passes an array or a workbook."""

    sources = fields.ListField(subfield=fields.StringField())
    used = fields.ListField(subfield=fields.StringField())  # by code that is not in the package

    def check(self, graph, verbose, **_):
        own = {m for source in self.sources for m in {source} | graph.find_descendants(source)}
        waiting = [*own, *self.used]
        seen = set()
        faults = []
        while waiting:
            if (module := waiting.pop()) in seen:
                continue
            seen.add(module)
            waiting.append(module.rpartition(".")[0] or module)  # its package is imported first
            eager = eager_lines(module)
            for used in graph.find_modules_directly_imported_by(module):
                details = graph.get_import_details(importer=module, imported=used)
                if module not in own and not eager & {each["line_number"] for each in details}:
                    continue
                if used.partition(".")[0] in HOMES:
                    waiting.append(used)
                elif used not in sys.stdlib_module_names:
                    faults.append(f"{module} -> {used}")
        return ContractCheck(kept=not faults, metadata={"faults": sorted(faults)})

    def render_broken_contract(self, check):
        for fault in check.metadata["faults"]:
            output.print_error(fault)
