"""Expand a formula's operators with patsy, without evaluating any of it."""

import ast
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from patsy import ModelDesc, PatsyError
from patsy.parse_formula import parse_formula

from ..data.names import cleaned, find
from ..errors import InputError, clipped
from . import intercepts
from .tokens import Vocabulary, rewrite

MAX_TERMS = 2_000  # before any are removed
MAX_SIGNS = 350  # written one after another; patsy recurses for each
MAX_ORDER = 6
MAX_NODES = 200


@dataclass(frozen=True, eq=False)
class Formula:
    """Each term is the syntax trees of its factors, in the names of `vocabulary`."""

    text: str
    vocabulary: Vocabulary
    outcome: ast.expr
    terms: tuple[tuple[ast.expr, ...], ...]
    offsets: tuple[ast.expr, ...]
    intercept: bool
    random: tuple[str, ...] = ()  # the columns of the random intercepts, outermost first

    def code(self, tree: ast.expr) -> str:
        return self.vocabulary.restored(ast.unparse(tree))

    def replacing(self, columns: tuple[str, ...], template: str) -> str:
        """The formula with each factor of just these columns put into a template, such as "rcs({}, 4)"."""

        def written(tree: ast.expr) -> str:
            return template.format(self.code(tree)) if {*self.columns(tree).values()} == {*columns} else self.code(tree)

        terms = [":".join(map(written, term)) for term in self.terms] + list(map(self.code, self.offsets))
        terms += [intercepts.written(self.random)] if self.random else []
        return f"{self.code(self.outcome)} ~ {' + '.join(terms if self.intercept else ['0', *terms])}"

    @property
    def _trees(self) -> tuple[ast.expr, ...]:
        return (self.outcome, *(factor for term in self.terms for factor in term), *self.offsets)

    def places(self) -> dict[int, str]:
        """The columns that the model uses, in the order written."""
        return self.columns(*self._trees)

    def codes(self, known: Collection[int] = ()) -> set[int]:
        """The columns that only name things: each use is in C(), or asks whether it equals some text.

        A column in `known` names things elsewhere, so it counts when asked whether it equals a number too.
        """
        nodes = [node for tree in self._trees for node in ast.walk(tree)]
        naming: set[ast.AST] = set()
        for node in nodes:
            match node:
                case ast.Call(ast.Name("C" | "relevel" | "is_missing" as call), [ast.Name() as name, *_]):
                    if call != "is_missing" or self.columns(name).keys() <= set(known):
                        naming.add(name)
                case ast.Compare(ast.Name() as name, [ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn()], [other]):
                    texts = any(
                        isinstance(n, ast.Name) and n.id[0] == "s" and n.id[1:].isdecimal() for n in ast.walk(other)
                    )
                    if not self.columns(other) and (texts or self.columns(name).keys() <= set(known)):
                        naming.add(name)
        counting = (node for node in nodes if isinstance(node, ast.Name) and node not in naming)
        return self.places().keys() - self.columns(*counting).keys()

    def columns(self, *trees: ast.expr) -> dict[int, str]:
        names = (node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name))
        return {int(n[1:]): self.vocabulary.columns[int(n[1:])] for n in names if n[0] == "v" and n[1:].isdecimal()}


def parse(text: str, names: Sequence[str], not_in_dot: Collection[int] = ()) -> Formula:
    if not isinstance(text, str):
        raise InputError(f'The formula must be text, such as "low ~ age + smoke", not {type(text).__name__}.')
    vocabulary = Vocabulary(names)
    fixed, random = intercepts.without_intercepts(text)
    code = rewrite(fixed, vocabulary, {*not_in_dot, *(find(name, names) for name in random)})
    if code.count("~") != 1 or code.startswith("~") or code.endswith("~"):
        raise InputError(f"Write the formula as outcome ~ predictors, with one ~. It was: {clipped(text, 200)!r}")
    try:
        tree = parse_formula(code)
        _count(tree, vocabulary, 0)
        description = ModelDesc.from_formula(tree)
    except PatsyError as error:
        near = vocabulary.restored(code[error.origin.start :]) if error.origin else ""
        raise InputError(
            f'The formula cannot be read at "{clipped(near, 40)}": {vocabulary.restored(error.message)}. '
            "Join terms with +, and put arithmetic inside I()."
        ) from None
    except AssertionError:  # patsy's tokenizer, on a stray sign
        raise InputError(f"The formula has a sign out of place: {clipped(text, 200)}") from None
    left = [term for term in description.lhs_termlist if term.factors]
    if len(left) != 1 or len(left[0].factors) != 1:
        raise InputError("The formula needs one outcome before the ~. Put any arithmetic on it inside I().")
    terms = [tuple(_tree(f.code, vocabulary) for f in term.factors) for term in description.rhs_termlist]
    if max(map(len, terms), default=0) > MAX_ORDER:
        raise InputError(f"An interaction may join at most {MAX_ORDER} predictors. Use + between most of them.")
    offsets = [term for term in terms if len(term) == 1 and _is_offset(term[0])]
    return Formula(
        text=cleaned(text),
        vocabulary=vocabulary,
        outcome=_tree(left[0].factors[0].code, vocabulary),
        terms=tuple(sorted((term for term in terms if term and term not in offsets), key=len)),
        offsets=tuple(term[0] for term in offsets),
        intercept=() in terms,
        random=random,
    )


def _is_offset(tree: ast.expr) -> bool:
    return isinstance(tree, ast.Call) and isinstance(tree.func, ast.Name) and tree.func.id == "offset"


def _tree(code: str, vocabulary: Vocabulary) -> ast.expr:
    if code.count(" ") > MAX_NODES * 2:
        raise InputError(f"The term '{clipped(vocabulary.restored(code))}' is too long. Compute it as a column.")
    try:
        return ast.parse(code, mode="eval").body
    except SyntaxError:
        raise InputError(
            f"The term '{clipped(vocabulary.restored(code))}' cannot be read. "
            "Join terms with +, and test equality with ==."
        ) from None


def _count(node: Any, vocabulary: Vocabulary, depth: int) -> int:
    """An upper bound on the terms that a node expands to, checked before patsy builds them."""
    if depth > MAX_SIGNS:
        raise InputError(f"The formula has more than {MAX_SIGNS} terms in a row. Use a dot for all columns: y ~ .")
    sizes = []
    for part in node.args:
        sizes.append(_count(part, vocabulary, depth + 1))
    if node.type == "**":
        base, power = (vocabulary.restored(part.origin.relevant_code()).replace(" ", "") for part in node.args)
        if sizes[0] == 1 or not power.isdecimal():
            raise InputError(
                f"In a formula, ^ and ** cross terms and do not raise {base} to a power. Write I({base}^{power})."
            )
        size = sum(math.comb(sizes[0], order) for order in range(1, min(int(power), sizes[0], 20) + 1))
    elif node.type in ("*", ":"):
        size = sizes[0] * sizes[1] + (sum(sizes) if node.type == "*" else 0)
    else:
        size = sum(sizes) or 1
    if size > MAX_TERMS:
        raise InputError(f"The formula expands to more than {MAX_TERMS:,} terms. Use + where * is not needed.")
    return int(size)
