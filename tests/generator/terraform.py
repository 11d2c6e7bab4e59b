"""Run Terraform in a scratch folder, against the mock."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

STATE_FILE = "terraform.tfstate"


def environment(address: str, home: Path) -> dict[str, str]:
    """Build an environment from scratch: no real credentials, nothing but the mock in reach."""
    url = f"http://{address}"
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "CHECKPOINT_DISABLE": "1",
        "HTTP_PROXY": url,
        "HTTPS_PROXY": url,
        "NO_PROXY": "127.0.0.1",
        "GCE_METADATA_HOST": address,
        "GOOGLE_OAUTH_ACCESS_TOKEN": "dummy",
        "GOOGLE_CONTAINER_CUSTOM_ENDPOINT": f"{url}/container/v1/",
        "GOOGLE_CONTAINER_BETA_CUSTOM_ENDPOINT": f"{url}/container/v1beta1/",
        "GOOGLE_COMPUTE_CUSTOM_ENDPOINT": f"{url}/compute/v1/",
        "GOOGLE_COMPUTE_BETA_CUSTOM_ENDPOINT": f"{url}/compute/beta/",
        "KUBE_HOST": url,
    }


@dataclass
class Terraform:
    binary: str
    plugin_dir: Path
    directory: Path
    env: dict[str, str]

    def attempt(self, *args: str) -> subprocess.CompletedProcess[str]:
        """Run a command and return its result, with stderr merged into stdout."""
        return subprocess.run(
            [self.binary, *args],
            cwd=self.directory,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
            check=False,
        )

    def run(self, *args: str) -> str:
        result = self.attempt(*args)
        if result.returncode != 0:
            raise RuntimeError(f"`{' '.join(args)}` failed:\n{result.stdout}")
        return result.stdout

    def load(self, case: Path, side: str) -> None:
        self.copy_configuration(case, side)
        self.init()

    def copy_configuration(self, case: Path, side: str) -> None:
        """Swap in the `before` or `after` configuration, keeping the state."""
        for path in self.directory.iterdir():
            if path.is_dir():
                shutil.rmtree(path)
            elif path.name != STATE_FILE:
                path.unlink()
        if (case / side).is_dir():
            shutil.copytree(case / side, self.directory, dirs_exist_ok=True)
        else:
            shutil.copy(case / f"{side}.tf", self.directory / "main.tf")

    def init(self) -> None:
        self.run("init", "-no-color", f"-plugin-dir={self.plugin_dir}")

    def versions(self) -> dict[str, str]:
        pattern = r"^(?:\+ provider[ .](?:\S+/)?)?([\w-]+) v(\S+)$"
        return dict(re.findall(pattern, self.run("version"), re.MULTILINE))


def sandbox(binary: str, plugin_dir: Path, scratch: Path, address: str) -> Terraform:
    directory = scratch / "work"
    directory.mkdir()
    env = {**environment(address, scratch), "TMPDIR": str(scratch)}
    return Terraform(binary, plugin_dir.resolve(), directory, env)


def executable(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise argparse.ArgumentTypeError(f"cannot find {name}")
    return os.path.abspath(path)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--terraform", type=executable, default="terraform", help="the binary")
    parser.add_argument("--plugin-dir", type=Path, required=True, help="a provider mirror")
