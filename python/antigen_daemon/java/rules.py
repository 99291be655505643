"""The RestAssured assertion that says what an invariant says."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from antigen_daemon.body.measures import Moment, Number, decimal_text
from antigen_daemon.body.paths import FieldPath, Wild
from antigen_daemon.invariants.compare import ORDERINGS, Value
from antigen_daemon.invariants.evaluate import has_own_list, path_of, paths_of, quantifier_of, shared_steps
from antigen_daemon.invariants.model import Condition, FieldReference, Operator, Quantifier, Rule
from antigen_daemon.java import checks
from antigen_daemon.java.assertions import Place, body, satisfies, somewhere
from antigen_daemon.java.checks import Check
from antigen_daemon.java.gpath import groovy_literal, groovy_number, select

# A value that the field has, not null if it ever is not: it shows how the field is spelled.
Sample = Callable[[FieldPath], Value]

_SYMBOLS = {
    Operator.GREATER_THAN: ">",
    Operator.GREATER_THAN_OR_EQUAL: ">=",
    Operator.LESS_THAN: "<",
    Operator.LESS_THAN_OR_EQUAL: "<=",
    Operator.EQUALS: "==",
    Operator.NOT_EQUALS: "!=",
}
_NOT_EMPTY: dict[type, str] = {
    str: "not(emptyOrNullString())",
    list: "hasSize(greaterThan(0))",
    dict: "aMapWithSize(greaterThan(0))",
}


def rule_assertion(rule: Rule, place: Place, sample: Sample) -> str:
    """`place` is that of the field of `then`. Plain matchers where they will do, else a Groovy condition."""
    then, quantifier = rule.then, quantifier_of(rule.then)
    check = None if rule.when else _check(then, sample(place.path), place.exact)
    # A comparison passes over null, and so does the assertion. The other operators have their say on it.
    lenient = then.operator in ORDERINGS
    if check is None or (place.loose and not lenient) or (check.convert and not (lenient or place.certain)):
        return body(_Groovy(rule, sample).rule(), "is(true)", exact=place.exact)
    if not lenient:
        place = replace(place, optional=False, nullable=False)
    if quantifier is Quantifier.ANY:
        return somewhere(place, check)
    return satisfies(place, check.negated() if quantifier is Quantifier.NONE else check)


def _check(condition: Condition, value: Value, exact: bool) -> Check | None:
    how = condition.operator
    if isinstance(condition.operand, FieldReference) or how is Operator.IS_EMPTY:
        return None
    if how in (Operator.IS_NULL, Operator.IS_NOT_NULL):
        return Check("nullValue()" if how is Operator.IS_NULL else "notNullValue()")
    if how is Operator.IS_NOT_EMPTY:
        return Check(_NOT_EMPTY.get(type(value.plain), "notNullValue()"))
    operands = _literals(condition)
    numbers = [_decimal(each) for each in operands if each.measure and _scale(how, value, [each]) is Number]
    if how in ORDERINGS:
        return checks.compared(_SYMBOLS[how], numbers[0], exact=exact) if numbers else None
    if len(numbers) == len(operands) and not exact:
        check = checks.among(numbers)
    elif any(_scale(how, value, [each]) or type(each.plain) is not type(value.plain) for each in operands):
        return None
    else:
        check = checks.among([each.plain for each in operands])
    return check and (check if how in (Operator.EQUALS, Operator.IN) else check.negated())


class _Groovy:
    """Each list that the rule walks becomes a closure, whose variable stands for one element."""

    def __init__(self, rule: Rule, sample: Sample) -> None:
        self._rule = rule
        self._sample = sample
        self._path = path_of(rule.then.field)
        self._walked = shared_steps(self._path, self._path)
        self._one_scope = all(
            shared_steps(path, self._path) == self._walked and not has_own_list(path, self._path)
            for path in paths_of(rule)
        )

    def rule(self) -> str:
        then, when, quantifier = self._rule.then, self._rule.when, quantifier_of(self._rule.then)
        test = self._condition(then, lenient=quantifier is Quantifier.ALL)
        if quantifier is Quantifier.NONE:
            test = f"!({test})"
        if when:
            applies = self._when(when)
            test = f"({applies}) && ({test})" if quantifier is Quantifier.ANY else f"!({applies}) || ({test})"
        method = "any" if quantifier is Quantifier.ANY else "every"
        if self._one_scope and self._walked and isinstance(self._path[0], Wild):
            return select(self._path[: self._walked], safe=True).then(f"{method} {{ {test} }}").text
        if self._one_scope and not self._walked:
            return f"with {{ {test} }}"
        return f"with {{ body -> {self._closures(self._path, 0, method, test)} }}"

    def _when(self, when: Condition) -> str:
        path, quantifier = path_of(when.field), quantifier_of(when)
        test = self._condition(when, lenient=False)
        if not has_own_list(path, self._path):
            return test
        start = shared_steps(path, self._path)
        some = self._closures(path, start, "any", test)
        if quantifier is Quantifier.ANY:
            return some
        other = self._closures(path, start, "any", f"!({self._condition(when, lenient=True)})")
        return f"{other} && !{some}" if quantifier is Quantifier.NONE else f"{some} && !{other}"

    def _closures(self, path: FieldPath, start: int, method: str, test: str) -> str:
        for end in range(len(path), start, -1):
            if isinstance(path[end - 1], Wild):
                outer = shared_steps(path[: end - 1], path)
                walked = select(path[outer:end], start=self._variable(path[:outer]), safe=True).text
                test = f"({walked} ?: []).{method} {{ {self._variable(path[:end])} -> {test} }}"
        return test

    def _variable(self, walked: FieldPath) -> str:
        if self._one_scope and (not self._walked or isinstance(self._path[0], Wild)):
            return "it"
        own = "e" if self._path[: len(walked)] == walked else "other"
        return f"{own}{sum(isinstance(step, Wild) for step in walked)}" if walked else "body"

    def _field(self, path: FieldPath, within: FieldPath) -> str:
        start = shared_steps(path, within)
        return select(path[start:], start=self._variable(path[:start]), safe=True).text

    def _condition(self, condition: Condition, *, lenient: bool) -> str:
        """`lenient` makes it true where the condition cannot be said."""
        how, path, operand = condition.operator, path_of(condition.field), condition.operand
        field, value = self._field(path, path), self._sample(path)
        if how in (Operator.IS_NULL, Operator.IS_NOT_NULL):
            return f"{field} {'==' if how is Operator.IS_NULL else '!='} null"
        if how in (Operator.IS_EMPTY, Operator.IS_NOT_EMPTY):
            return f"{'' if how is Operator.IS_EMPTY else '!'}[null, '', [], [:]].contains({field})"
        if not isinstance(operand, FieldReference):
            literals = _literals(condition)
            scale = _scale(how, value, literals)
            others = [_literal(each, value, scale) for each in literals]
            left = _converted(field, value, scale)
            if how in (Operator.IN, Operator.NOT_IN):
                return f"{'' if how is Operator.IN else '!'}[{', '.join(others)}].any {{ x -> x == {left} }}"
            return _comparison(how, left, others[0], [field], lenient)
        target = path_of(operand.field)
        other, other_value = self._field(target, path), self._sample(target)
        if isinstance(other_value.plain, list) and how in (Operator.IN, Operator.NOT_IN):
            other_value = Value.of(next(iter(other_value.plain), None))
        scale = _scale(how, value, [other_value])
        left, each = _converted(field, value, scale), _converted("x", other_value, scale)
        if how in (Operator.IN, Operator.NOT_IN):
            return f"{'' if how is Operator.IN else '!'}[{other}].flatten().any {{ x -> {each} == {left} }}"
        if has_own_list(target, path):
            tests = [_comparison(how, left, each, [field, "x"], mode) for mode in (True, False)]
            every, some = (
                f"({other} ?: []).{method} {{ x -> {test} }}"
                for method, test in zip(("every", "any"), tests, strict=True)
            )
            return every if lenient or how is Operator.NOT_EQUALS else f"{every} && {some}"
        return _comparison(how, left, _converted(other, other_value, scale), [field, other], lenient)


def _comparison(how: Operator, left: str, right: str, fields: list[str], lenient: bool) -> str:
    guards = [f"{field} {'==' if lenient else '!='} null" for field in fields if how in ORDERINGS]
    return (" || " if lenient else " && ").join([*guards, f"{left} {_SYMBOLS[how]} {right}"])


def _literals(condition: Condition) -> list[Value]:
    operand = condition.operand
    return [Value.of(each) for each in (operand if isinstance(operand, tuple) else [operand])]


def _scale(how: Operator, value: Value, operands: list[Value]) -> type[Number | Moment] | None:
    """How both sides are to be read before they are compared; None for as they are."""
    values = [each for each in (value, *operands) if each.plain is not None]
    if not values or not values[0].measure or not all(values[0].same_scale(each) for each in values):
        return None
    return type(values[0].measure) if how in ORDERINGS or not any(each.is_code for each in values) else None


def _decimal(value: Value) -> Decimal:
    assert value.measure is not None
    return Decimal(decimal_text(value.measure.amount))


def _literal(value: Value, like: Value, scale: type[Number | Moment] | None) -> str:
    if scale is Number and value.measure:
        return groovy_number(_decimal(value))
    if isinstance(like.plain, str) and isinstance(value.measure, Number):
        return groovy_literal(str(value.plain))
    return _converted(groovy_literal(value.plain), value, scale if value.measure else None)


def _converted(expression: str, value: Value, scale: type[Number | Moment] | None) -> str:
    if scale is Number:
        return f"{expression}?.toBigDecimal()"
    if scale is None or not isinstance(value.measure, Moment):
        return expression
    parts = value.measure.parts
    text = "t" if parts["separator"] == "T" else "t.toUpperCase().replace(' ', 'T')"
    if not parts["minute"]:
        text = "t + 'T00:00Z'"
    elif not parts["zone"]:
        text += " + 'Z'"
    elif parts["zone"][1:].isdigit() and len(parts["zone"]) > len("+01"):
        text = f"{text}.take(t.size().minus(2)) + ':' + t.takeRight(2)"
    elif parts["zone"][1:].isdigit():
        text += " + ':00'"
    return f"{expression}?.with {{ t -> java.time.OffsetDateTime.parse({text}).toInstant() }}"
