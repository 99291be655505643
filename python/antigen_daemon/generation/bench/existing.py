"""Scores the suite that a project already has, for --gaps."""

from contextlib import closing
from pathlib import Path

from antigen_daemon.errors import AntigenError
from antigen_daemon.generation.bench.runner import Rig, TestJvm
from antigen_daemon.generation.core.gate.gaps import gaps_of
from antigen_daemon.generation.core.gate.quoting import create_console_quoter
from antigen_daemon.generation.core.jobs.job import Gaps, Order
from antigen_daemon.generation.core.jobs.placement import Tree, class_names
from antigen_daemon.model.events import Message, Notice
from antigen_daemon.report.source_reader import read_source_files
from antigen_daemon.score.masking.project import masker_for
from antigen_daemon.score.masking.source_index import build_source_index
from antigen_daemon.score.naming import counted


def find_gaps(rig: Rig, order: Order, tree: Tree) -> Gaps:
    """These tests are the user's own, so they are not confined. What this run may replace is left out."""
    project = rig.project
    replaceable = [
        name
        for name, file in tree.items()
        if file.replaceable and file.stamp and file.stamp.suite == order.suite
    ]
    folders = [folder for folder in rig.setup.test_classes_dirs if Path(folder).is_dir()]
    rig.emit(Message("Scoring the existing suite"))
    with closing(TestJvm(rig, folders, project.environment)) as jvm:
        jvm.test(class_names(project.config.package, replaceable), replay=True)
        real = jvm.finish("existing suite")
    if problem := real.unfinished or real.replays_unfinished or "\n".join(real.run.lost):
        sources = build_source_index(read_source_files(project))
        console = create_console_quoter(masker_for(project), project, lambda: sources)
        console.learn(trial.recording for trial in real.run.trials)
        raise AntigenError(f"The existing suite could not be scored. {console.quote_reason(problem, 2000)}")
    if real.failures:
        rig.emit(
            Notice(
                f"The existing suite has {counted(len(real.failures), 'failing test')}, which catch nothing."
            )
        )
    gaps = gaps_of(real.run, order)
    rig.emit(Message(f"It lets {counted(len(gaps.escapes), 'fault')} escape."))
    return gaps
