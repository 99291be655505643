"""What of a run's text and data may enter a result: masked, and cut to a size that people read."""

import json
import math
import re
from collections.abc import Collection
from functools import lru_cache
from itertools import islice

from pydantic import JsonValue

from antigen_daemon.model.exchange import Failure
from antigen_daemon.model.fault import WHOLE_RESPONSE, Basis, Fault
from antigen_daemon.model.plan import Finding, PlannedFault
from antigen_daemon.model.run import Outcome, Run, Verdict
from antigen_daemon.model.text import encodable
from antigen_daemon.project import Project
from antigen_daemon.score.masking.masker import MASK, MIN_LENGTH, Masker
from antigen_daemon.score.masking.project import masker_for
from antigen_daemon.score.model import Generation

MAX_MESSAGE = 500
MAX_CODE = 4000
MAX_BODY = 10_000
MAX_STRING = 200
MAX_ITEMS = 3
MAX_KEYS = 12
MAX_DEPTH = 3

_LAST_WORD = re.compile(r'(?<![^\s"])[^\s"]*\Z')
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)+"')


class Excerpts:
    """Masks credentials and keeps all other values, as feedback to a generator needs."""

    def __init__(self, masker: Masker, public_operations: Collection[str] = ()) -> None:
        self.masker = masker
        self.public_operations = public_operations
        # The same few texts recur for every test that meets a fault.
        self.text = lru_cache(maxsize=1 << 14)(self._text)
        self.name = lru_cache(maxsize=1 << 14)(self._name)
        self.operation = lru_cache(maxsize=1 << 14)(self._operation)

    def learn(self, planned: PlannedFault) -> None:
        """A near miss of a credential gives it away as surely as the credential does."""
        before, after = planned.before, planned.after
        if isinstance(before, str | int) and isinstance(after, str | int) and self._is_credential(planned):
            real, changed = str(before), str(after)
            edge = min(MIN_LENGTH, len(real) - 1)
            alike = real[:edge] in changed or real[-edge:] in changed
            self.masker.add([real, changed] if alike else [real])

    def about(self, planned: PlannedFault, text: str) -> str:
        """Antigen's own text about one fault."""
        return self.text(self._mask_short_credential(planned, text), planned.fault.field)

    def failure(self, planned: PlannedFault, failure: Failure) -> str:
        return self.about(planned, failure.summary)

    def finding(self, finding: Finding) -> str:
        return self.text(finding.message, finding.field)

    def generation(self, generation: Generation) -> Generation:
        return generation

    def get_id(self, fault: Fault) -> str:
        return fault.id

    def get_hidden_verdicts(self, outcome: Outcome) -> dict[str, Verdict]:
        return {}

    def mask(self, text: str, field: str = "", limit: int = MAX_MESSAGE) -> str:
        """Masks only credentials, in subclasses too: for settings, and for bodies that the user asked for."""
        return truncate_text(self._mask_head(text, field, limit), limit)

    def _mask_short_credential(self, planned: PlannedFault, text: str) -> str:
        """In text about one fault, even the shortest credential of that fault can be recognized."""
        short = type(planned.before) in (str, int) and len(str(planned.before)) < MIN_LENGTH
        if short and self._is_credential(planned):
            values = (re.escape(str(each)) for each in (planned.before, planned.after) if each)
            text = re.sub(rf"(?<![\w.])({'|'.join(values)})(?!\w| expectation)", MASK, text)
        return text

    def change(self, planned: PlannedFault) -> str:
        hidden = self.masker.is_secret_field(planned.fault.field)
        return self.about(planned, _QUOTED.sub(f'"{MASK}"', planned.change) if hidden else planned.change)

    def suggestion(self, planned: PlannedFault) -> str:
        """Unless it quotes what was sent, the password `admin` must not spoil the check of a role."""
        if planned.basis is Basis.REQUEST or len(planned.suggestion) > MAX_CODE:
            return self.mask(
                self._mask_short_credential(planned, planned.suggestion), planned.fault.field, MAX_CODE
            )
        return encodable(self.masker.mask_name(planned.suggestion))

    def _is_credential(self, planned: PlannedFault) -> bool:
        before, fault = planned.before, planned.fault
        if type(before) not in (str, int) or not before or fault.field == WHOLE_RESPONSE:
            return False
        # Under the same name, an error has a remark: {"password": "is too short"}.
        named = fault.status < 400 and self.masker.mask_value(before, fault.field) == MASK
        return named or self.masker.knows(str(before))

    def values(self, planned: PlannedFault) -> tuple[JsonValue, JsonValue]:
        """The value before and after the fault."""
        return self.value(planned.before, planned.fault.field), self.value(planned.after, planned.fault.field)

    def value(self, value: JsonValue, field: str) -> JsonValue:
        if value is None or isinstance(value, bool):
            return value
        return _shortened(self.masker.mask_value(_pruned(value, MAX_DEPTH), field))

    def body(self, body: bytes) -> str | None:
        try:
            text = json.dumps(self.masker.mask_value(json.loads(body)), ensure_ascii=False)
        except (ValueError, RecursionError):
            text = body.decode(errors="replace")
        return self.mask(text, limit=MAX_BODY) or None

    def _operation(self, operation: str) -> str:
        return operation if operation in self.public_operations else self.name(operation)

    def _name(self, name: str) -> str:
        return encodable(self.masker.mask_name(name))

    def _text(self, text: str, field: str = "", limit: int = MAX_MESSAGE) -> str:
        return self.mask(text, field, limit)

    def _mask_head(self, text: str, field: str, limit: int) -> str:
        # A cut may fall inside a secret, so the word that it falls in goes too.
        head = text if len(text) <= 4 * limit else _LAST_WORD.sub("", text[: 4 * limit]) + " …"
        return self.masker.mask(head.strip(), keep=field and self.name(field))


def create_excerpts(run: Run, project: Project) -> Excerpts:
    operations = [operation.name for operation in project.spec.operations] if project.spec else []
    masker = masker_for(project, (trial.recording for trial in run.trials))
    excerpts = Excerpts(masker, {*operations, *(rule.operation for rule in project.rules)})
    for trial in run.trials:
        for outcome in trial.outcomes:
            excerpts.learn(outcome.planned)
    return excerpts


def truncate_text(text: str, limit: int) -> str:
    return encodable(text if len(text) <= limit else text[: limit - 1] + "…")


def _pruned(value: JsonValue, depth: int) -> JsonValue:
    if isinstance(value, list):
        items = [_pruned(item, depth - 1) for item in value[: MAX_ITEMS if depth else 0]]
        return items + [f"… {len(value) - len(items):,} more"] * (len(items) < len(value))
    if isinstance(value, dict):
        kept = {key: _pruned(value[key], depth - 1) for key in islice(value, MAX_KEYS if depth else 0)}
        return kept | ({"…": f"{len(value) - len(kept):,} more"} if len(kept) < len(value) else {})
    return value


def _shortened(value: JsonValue) -> JsonValue:
    if isinstance(value, str):
        cut = f"{value[:MAX_STRING]}… ({len(value):,} characters)" if len(value) > MAX_STRING else value
        return encodable(cut)
    if isinstance(value, list):
        return [_shortened(item) for item in value]
    if isinstance(value, dict):
        return {encodable(key): _shortened(item) for key, item in value.items()}
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
