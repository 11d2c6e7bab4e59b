#!/usr/bin/env python3
"""Follow nodequake's remedies and record the next plan. See tests/remedies/README.md."""

from __future__ import annotations

import argparse
import dataclasses
import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import mock_clouds
from mock_api import Cloud, Json, serve
from paste import paste
from run import PLAN_FILE, set_up
from terraform import STATE_FILE, Terraform, add_options, executable, sandbox

PLANS = Path(__file__).parent.parent / "plans"
# The other sections of a plan repeat these, and would triple the size of each fixture.
KEPT_SECTIONS = (
    "format_version",
    "terraform_version",
    "resource_changes",
    "configuration",
    "complete",
    "errored",
)
MASKS = ("after_unknown", "before_sensitive", "after_sensitive")


def make_plan(terraform: Terraform) -> str:
    terraform.run("plan", "-no-color", f"-out={PLAN_FILE}")
    return terraform.run("show", "-json", PLAN_FILE)


def save_plan(path: Path, text: str) -> None:
    """Save the plan without its repeats, and without the masks that mark nothing."""
    whole = json.loads(text)
    plan = {section: whole[section] for section in KEPT_SECTIONS}
    for entry in plan["resource_changes"]:
        for mask in MASKS:
            if "true" not in json.dumps(entry["change"][mask]):
                del entry["change"][mask]
    path.write_text(json.dumps(plan, separators=(",", ":")) + "\n")


def explain(nodequake: str, plan: str) -> Json:
    command = [nodequake, "explain", "-", "--format", "json"]
    result = subprocess.run(command, input=plan, stdout=subprocess.PIPE, text=True, check=True)
    report: Json = json.loads(result.stdout)
    return report


def printed_code(report: Json, proof: Json) -> list[str]:
    """Every different piece of code that the proof selects, in the report's order."""
    found: list[str] = []
    for resource in report["plans"][0]["resources"]:
        if proof.get("resource") not in (None, resource["address"]):
            continue
        for finding in resource["findings"]:
            if finding["rule"] != proof["rule"]:
                continue
            for remedy in finding["remedies"]:
                code = remedy["code"] or ""
                if proof["containing"] in code and code not in found:
                    found.append(code)
    if not found:
        raise RuntimeError(f"{proof['rule']} prints no code with `{proof['containing']}`")
    return found


def run_commands(terraform: Terraform, nodequake: str, commands: str) -> None:
    """Run a remedy's shell commands, with `terraform` and `nodequake` on the path."""
    with tempfile.TemporaryDirectory() as programs:
        os.symlink(terraform.binary, Path(programs) / "terraform")
        os.symlink(nodequake, Path(programs) / "nodequake")
        result = subprocess.run(
            ["sh", "-e", "-c", commands],
            cwd=terraform.directory,
            env={**terraform.env, "PATH": programs + os.pathsep + terraform.env["PATH"]},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
    if result.returncode != 0:
        raise RuntimeError(f"the commands failed:\n{result.stdout}{result.stderr}")


def with_only_google(terraform: Terraform, version: str, mirror: Path) -> Terraform:
    """Offer one version of the provider. Terraform would otherwise take the newest."""
    for folder in terraform.plugin_dir.glob("*/hashicorp/*/*"):
        if folder.parent.name != "google" or folder.name == version:
            link = mirror / folder.relative_to(terraform.plugin_dir)
            shutil.copytree(folder, link, copy_function=os.symlink)
    return dataclasses.replace(terraform, plugin_dir=mirror)


def edit_by_hand(path: Path, edits: dict[str, str]) -> None:
    """Make the edits that a remedy asks for in words."""
    text = path.read_text()
    for old, new in edits.items():
        if old not in text:
            raise RuntimeError(f"{path.name} has no `{old}`")
        text = text.replace(old, new)
    path.write_text(text)


def follow(
    terraform: Terraform, cloud: Cloud, nodequake: str, proof: Json, pieces: list[str]
) -> str:
    """Do what the remedy says in the loaded configuration, and return the next plan."""
    if proof.get("shell", False):
        terraform.init()
        for commands in pieces:
            run_commands(terraform, nodequake, commands)
        return make_plan(terraform)

    edit_by_hand(terraform.directory / "main.tf", proof.get("edits", {}))
    for code in pieces:
        paste(terraform.directory, code, proof.get("inside", []))
    with tempfile.TemporaryDirectory() as mirror:
        if "google" in proof:
            terraform = with_only_google(terraform, proof["google"], Path(mirror))
        terraform.init()
        if "after_apply" in proof:
            terraform.run("apply", "-auto-approve", "-no-color")
            for request in proof["after_apply"]:
                cloud.handle(request["method"], request["path"], request["body"])
        return make_plan(terraform)


def record(folder: Path, terraform: Terraform, cloud: Cloud, nodequake: str) -> bool:
    """Record every proof of one case, and return whether all could be recorded."""
    has_own_case = (folder / "case.json").exists()
    case = folder if has_own_case else PLANS / folder.name
    set_up(case, json.loads((case / "case.json").read_text()), terraform, cloud)
    terraform.load(case, "after")
    first_plan = make_plan(terraform)
    if has_own_case:
        save_plan(folder / "first.json", first_plan)
    report = explain(nodequake, first_plan)

    # Only the last proof may apply anything, so the state is all that needs restoring.
    state_path = terraform.directory / STATE_FILE
    state = state_path.read_bytes()
    all_recorded = True
    for name, proof in json.loads((folder / "proofs.json").read_text()).items():
        state_path.write_bytes(state)
        terraform.copy_configuration(case, proof.get("into", "after"))
        try:
            pieces = printed_code(report, proof)
            second_plan = follow(terraform, cloud, nodequake, proof, pieces)
        except RuntimeError as error:
            print(f"{folder.name}/{name}: {error}", file=sys.stderr)
            all_recorded = False
            continue
        (folder / f"{name}.pasted.txt").write_text("\n\n".join(pieces) + "\n")
        save_plan(folder / f"{name}.second.json", second_plan)
        print(f"{folder.name}/{name}: recorded", flush=True)
    return all_recorded


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of tests/remedies")
    parser.add_argument("--nodequake", type=executable, required=True, help="the binary")
    add_options(parser)
    args = parser.parse_args()

    cloud = Cloud()
    with tempfile.TemporaryDirectory() as scratch, serve(cloud) as address, ExitStack() as mocks:
        terraform = sandbox(args.terraform, args.plugin_dir, Path(scratch), address)
        if provider := mock_clouds.provider_of(args.folder):
            terraform.env = mocks.enter_context(mock_clouds.environment(provider, Path(scratch)))
        try:
            return 0 if record(args.folder, terraform, cloud, args.nodequake) else 1
        except (RuntimeError, subprocess.SubprocessError) as error:
            print(f"{args.folder.name}: {error}", file=sys.stderr)
            return 1


if __name__ == "__main__":
    sys.exit(main())
