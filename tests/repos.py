"""Small real git repositories, and the real command to run on them."""

import json
import os
import subprocess
import sys
from pathlib import Path

from defectscan.pipeline.runtime import open_runtime
from defectscan.pipeline.target import Request, locate
from defectscan.records.dates import DAY

START = 1_600_000_000


class Repo:
    def __init__(self, path, *init_options):
        self.path = Path(path)
        self.day = 0
        if not (self.path / ".git").exists():
            self.path.mkdir(parents=True, exist_ok=True)
            self.git("init", "-q", "-b", "main", *init_options)

    @classmethod
    def clone(cls, origin, path, *options):
        command = ["git", "clone", "-q", *options, f"file://{origin}", path]
        subprocess.run(command, check=True, capture_output=True)
        repo = cls(path)
        repo.day = (int(repo.git("log", "-1", "--format=%ct")) - START) // DAY + 1
        return repo

    def git(self, *arguments, check=True, stdin=None, **variables):
        date = f"@{START + self.day * DAY} +0000"
        identity = {"NAME": "Author", "EMAIL": "author@example.org", "DATE": date}
        env = {
            f"GIT_{role}_{field}": value
            for role in ("AUTHOR", "COMMITTER")
            for field, value in identity.items()
        }
        done = subprocess.run(
            ["git", "-C", self.path, *arguments],
            env=os.environ | env | variables,
            input=stdin,
            capture_output=True,
            text=True,
        )
        assert not (check and done.returncode), done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Text or bytes by path; None deletes."""
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            else:
                file.write_bytes(content.encode() if isinstance(content, str) else content)

    def edit(self, name, old, new):
        text = (self.path / name).read_text()
        assert old in text
        self.write({name: text.replace(old, new, 1)})

    def commit(self, message, files=None, *, days_later=1, **variables):
        self.day += days_later
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-F", "-", stdin=message, **variables)
        return self.git("rev-parse", "HEAD")

    def merge(self, branch, message="Merge"):
        self.day += 1
        self.git("merge", "-q", "--no-ff", "--allow-unrelated-histories", "-m", message, branch)


def c_function(name, value=0, branches=1):
    body = "".join(f"    if (x > {n})\n        x += {name}_{n}();\n" for n in range(branches))
    return f"int {name}(int x)\n{{\n{body}    return x + {value};\n}}\n\n"


def command(*arguments):
    return [sys.executable, "-m", "defectscan", *map(str, arguments)]


def run(*arguments, cwd=None, status=0, **variables):
    done = subprocess.run(
        command(*arguments), cwd=cwd, env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    assert "unexpected" not in done.stderr
    return done


def run_json(*arguments, **options):
    return json.loads(run(*arguments, "--format", "json", **options).stdout)


def run_job(job, path, **choices):
    """A pipeline job, in this process."""
    target = locate(Request(path, choices=choices))
    with open_runtime(target) as runtime:
        return job(target, runtime)


def by_name(report):
    return {function.qualified_name: function for function in report.functions}
