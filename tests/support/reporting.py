"""Plans made-up traffic with the real planner, and publishes a run whose tests quote that traffic."""

from antigen_daemon.model.exchange import Failure, Recording
from antigen_daemon.model.run import Outcome, Run, Status, Trial, Verdict
from antigen_daemon.plan.planner import plan_test
from antigen_daemon.report.publish import publish


def create_trial(project, method, *exchanges, catches=lambda fault: False, quote=lambda body: "wrong"):
    """The test catches the faults that `catches` selects, with `quote(faulty body)` as its message."""
    recording = Recording("demo.ThingsTest", method, exchanges)
    plan = plan_test(recording, project)

    def create_outcome(planned):
        if not catches(planned.fault):
            return Outcome(planned, Verdict.ESCAPED)
        patch = planned.patches[0]
        body = patch.apply(exchanges[patch.exchange].response.body).decode()
        return Outcome(planned, Verdict.CAUGHT, failure=Failure("AssertionError", quote(body), True))

    return Trial(recording, Status.SCORED, plan=plan, outcomes=tuple(map(create_outcome, plan.faults)))


def publish_trials(project, *trials, **run):
    """Returns the conclusion and the console text."""
    events = []
    conclusion = publish(Run(trials, **run), project, events.append)
    return conclusion, "\n".join([*(event.text() for event in events), conclusion.message])


def read_outputs(directory):
    """The text of all files at the top of `directory`."""
    return "\n".join(path.read_text(encoding="utf-8") for path in directory.iterdir() if path.is_file())
