from pathlib import Path
from threading import Event

import pytest

from antigen_daemon.generation.claude import session
from antigen_daemon.generation.core.contracts.budget import Budget, StoppedError
from antigen_daemon.generation.core.dialogue.transcript import Ending, Reply
from antigen_daemon.score.masking.masker import Masker


@pytest.fixture
def ask(monkeypatch):
    """Every call runs out of time, having written these files."""

    def asked(*writes):
        monkeypatch.setattr(session, "BACK_OFF_SECONDS", (0, 0))
        monkeypatch.setattr(session.Session, "_call", lambda *_: Reply(Ending.TIMEOUT, writes=writes))
        claude = session.Claude(None, Path(), Budget(1), 1, lambda event: None, Event())
        return session.Session(claude, session.Role("writer", "", "", 1, "out"), Masker()).ask("", "", None)

    return asked


def test_a_writer_that_is_only_slow_has_its_files_checked(ask):
    assert ask("ATest.java").ending is Ending.CUT_SHORT


def test_three_timeouts_with_nothing_written_end_the_run(ask):
    with pytest.raises(StoppedError, match="3 times in a row"):
        ask()
