"""The demo itself. It works on a copy of the example, so the checkout stays as it is."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
EXAMPLE = ROOT / "examples" / "trading"
DEMO = ROOT / "build" / "demo"


def gradle(project: Path, *arguments: str, base_url: str = "") -> None:
    print(f"\n$ ./gradlew {' '.join(arguments)}", flush=True)
    command = [str(ROOT / "gradlew"), f"-Dmaven.repo.local={DEMO / 'repository'}", *arguments]
    if subprocess.call(command, cwd=project, env={**os.environ, "ANTIGEN_BASE_URL": base_url}):
        sys.exit("The demo failed: see the build's message above.")


def copy_example(name: str) -> Path:
    left_out = shutil.ignore_patterns("server", "build", ".gradle", ".antigen", "generated")
    return Path(shutil.copytree(EXAMPLE, DEMO / name, ignore=left_out))


def compare(projects: dict[str, Path]) -> None:
    print(f"\n{'Suite':<11}{'Caught':>7}{'Escaped':>9}{'Rate':>8}  Report")
    for name, project in projects.items():
        summary = json.loads((project / "antigen_result.json").read_bytes())["summary"]
        figures = f"{summary['caught']:>7}{summary['escaped']:>9}{summary['detection_rate']:>8.1%}"
        print(f"{name:<11}{figures}  {project / 'antigen_report.html'}")


def main() -> None:
    shutil.rmtree(DEMO, ignore_errors=True)
    gradle(ROOT, "--quiet", "publishToMavenLocal")
    uneven, generated = copy_example("uneven"), copy_example("generated")
    with subprocess.Popen(
        [sys.executable, EXAMPLE / "server", "--port", "0"], stdout=subprocess.PIPE
    ) as server:
        try:
            assert server.stdout
            base_url = server.stdout.readline().decode().strip()
            print(f"The example's API is at {base_url}")
            gradle(uneven, "test", "-DrunWithAntigen=true", base_url=base_url)
            gradle(generated, "generateAITests", base_url=base_url)
        finally:
            server.kill()
    compare({"uneven": uneven, "generated": generated})
    print(f"\nThe generated tests, written without a model, are in {generated / 'src/test/java/generated'}")


if __name__ == "__main__":
    main()
