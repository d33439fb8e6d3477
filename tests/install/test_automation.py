"""The GitHub Action, the pre-commit hooks and the workflows: their validators accept them, and their scripts work."""

import os
import re
import shutil
from pathlib import Path

import pytest
import yaml
from installing import BUILD_SECONDS, QUICK, copy_cut, copy_valid, environment, git
from support.command import PROFVET, ROOT, run, write

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
EXAMPLES = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)


def example(containing):
    (text,) = [text for text in EXAMPLES if containing in text]
    return text


def test_actionlint():
    git("init", "--quiet")
    shutil.copytree(ROOT / ".github", ".github")
    for folder in (".", "third_party/profvet"):
        write(f"{folder}/action.yml", (ROOT / "action.yml").read_text())
    recipe = write(".github/workflows/recipe.yml", example("runs-on:"))
    shutil.copy(ROOT / "ci/clusterfuzzlite/pull-requests.yml", recipe.parent)
    run("actionlint")
    write(recipe, recipe.read_text().replace("paths:", "pathz:"))
    assert 'input "pathz" is not defined' in run("actionlint", status=1).stdout


def test_workflow_runs_scripts_that_exist():
    workflow = yaml.safe_load((ROOT / ".github/workflows/ci.yml").read_text())
    commands = workflow["jobs"]["script"]["strategy"]["matrix"]["command"]
    platforms = {path.stem for path in (ROOT / "ci/platforms").iterdir()} - {"x86_64"}  # which ci/all covers
    assert {"ci/all", *(f"ci/platform {platform}" for platform in platforms)} <= set(commands)
    assert all(os.access(ROOT / command.split()[0], os.X_OK) for command in commands)


@pytest.fixture(scope="module")
def action(tmp_path_factory):
    """Runs the action's step as a runner does. All uses are in one job, so that only the first builds."""
    (step,) = ACTION["runs"]["steps"]
    assert "${{" not in step["run"]
    job = {"RUNNER_TEMP": tmp_path_factory.mktemp("runner"), "GITHUB_ACTION_PATH": ROOT, "GITHUB_PATH": "path.txt"}

    def use(status=0, **given):
        inputs = {name: given.get(name.replace("-", "_"), row["default"]) for name, row in ACTION["inputs"].items()}
        env = {name: inputs[re.fullmatch(r"\${{ inputs\.(\S+) }}", value)[1]] for name, value in step["env"].items()}
        env = environment(**QUICK, **job, **env)
        return run("bash", "-eo", "pipefail", "-c", step["run"], env=env, status=status, timeout=BUILD_SECONDS)

    return use


def test_action_installs(action):
    action(install_only="true")
    assert "profvet version" in run(Path(Path("path.txt").read_text().strip(), "profvet"), "--version").stdout


def test_action_checks(action):
    copy_valid("with space.profraw")
    copy_valid("-dash.profraw")
    paths = "with space.profraw\r\n\n  \n-dash.profraw"
    action(paths=paths, options="--expect-files 2\r\n--require-hot '.|a b'\n")
    assert "::error" in action(paths=paths, options="--expect-files 3", status=1).stdout
    assert "::error file=cut.profraw" in action(paths=str(copy_cut()), status=1).stdout
    assert action(paths=paths, options="--format json").stdout.startswith("{")


def test_action_filters(action):
    copy_valid("a.profraw")
    copy_valid("b.profraw")
    write("test.log", "Running main()\n")
    action(paths=".", status=1)
    assert "2 of 2 files valid" in action(paths=".", include="a.*\r\n\nb.*\n").stdout
    assert "1 of 1 file valid" in action(paths=".", include="*.profraw", exclude="b.*").stdout


def test_action_takes_inputs_literally(action):
    name = "$(touch ran);*'.profraw"
    action(paths=str(copy_valid(name)), options=f'--baseline "{name}" --min-overlap 99')
    assert not Path("ran").exists()


def test_action_refuses_to_check_nothing(action):
    assert "'paths' is empty" in action(paths=" \n", status=2).stderr
    assert "give no paths" in action(paths="a", install_only="true", status=2).stderr
    assert "expected true or false" in action(install_only="yes", status=2).stderr


@pytest.mark.parametrize("hook", ["profvet-check", "profvet-check-installed"])
def test_hook(url, hook, tmp_path, monkeypatch):
    for name, value in {**QUICK, "PRE_COMMIT_HOME": str(tmp_path / "cache")}.items():
        monkeypatch.setenv(name, value)
    if hook.endswith("installed"):
        monkeypatch.setenv("PATH", f"{PROFVET.parent}:{os.environ['PATH']}")
    run("pre-commit", "validate-manifest", ROOT / ".pre-commit-hooks.yaml")
    git("init", "--quiet", "project")
    monkeypatch.chdir("project")
    revision = git("ls-remote", url, "main").stdout.split()[0]
    config = example("repos:").replace("URL", url).replace("COMMIT", revision).replace("profvet-check", hook)
    write(".pre-commit-config.yaml", config)
    run("pre-commit", "install")

    write("notes.txt", "not a profile")
    copy_valid()
    write("of-another-kind.afdo", "f:4:1\n 1: 4\n")
    git("add", ".")
    assert "Passed" in git("commit", "--message=Valid", timeout=BUILD_SECONDS).stderr
    git("add", copy_cut())
    assert "cut.profraw:0xc8: error[truncated]" in git("commit", "--message=Cut", status=1).stderr
