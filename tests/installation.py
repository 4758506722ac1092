"""The `krxreview` command in processes of its own, with its own data folder."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkstemp

import psutil

from tests.services import wait_until


class Installation:
    def __init__(self, folder, command=(sys.executable, "-m", "krxreview"), **env):
        self.folder, self.command = Path(folder), list(command)
        self.env = {"KRXREVIEW_HOME": str(self.folder / "home"), **env}

    def _options(self):
        return {"cwd": self.folder, "env": {**os.environ, **self.env}, "text": True}

    def run(self, *arguments):
        return subprocess.run(
            [*self.command, *map(str, arguments)], capture_output=True, timeout=600, **self._options()
        )

    def json(self, *arguments):
        done = self.run(*arguments, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    @contextmanager
    def start(self, *arguments):
        process = Background([*self.command, *map(str, arguments)], self.folder, self._options())
        try:
            yield process
        finally:
            process.stop()


class Background:
    def __init__(self, command, folder, options):
        (out, self._stdout), (err, self._stderr) = mkstemp(dir=folder), mkstemp(dir=folder)
        self.process = psutil.Popen(command, stdout=out, stderr=err, **options)
        os.close(out)
        os.close(err)

    @property
    def stdout(self):
        return Path(self._stdout).read_text()

    @property
    def stderr(self):
        return Path(self._stderr).read_text()

    def wait_for(self, text, seconds=90):
        wait_until(lambda: text in self.stdout + self.stderr or self.process.poll() is not None, text, seconds)
        assert text in self.stdout + self.stderr, self.stderr

    def result(self):
        """What a command that keeps running printed for `--json`."""
        self.wait_for("}\n")
        return json.loads(self.stdout)

    def kill(self):
        for process in [self.process, *self.process.children(recursive=True)]:
            process.kill()
        self.process.wait()

    def stop(self):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGTERM)
            try:
                self.process.wait(20)
            except psutil.TimeoutExpired:
                self.kill()
                raise
