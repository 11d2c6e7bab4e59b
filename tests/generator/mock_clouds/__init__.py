"""Stand-ins for EKS and AKS. EC2 and Auto Scaling are served by moto."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import aws, azure
from .server import Mock, serve

STARTS = {"hashicorp/aws": aws.start, "hashicorp/azurerm": azure.start}


def provider_of(case: Path) -> str | None:
    """The provider of a case that needs one of these mocks."""
    before = case / "before.tf"
    text = before.read_text() if before.exists() else ""
    return next((provider for provider in STARTS if provider in text), None)


@contextmanager
def environment(provider: str, home: Path) -> Iterator[dict[str, str]]:
    """Build an environment from scratch: dummy keys, and a proxy that refuses every other host."""
    with serve(Mock()) as proxy, STARTS[provider](home) as (_, variables):
        yield {
            "PATH": os.defpath,
            "HOME": str(home),
            "TMPDIR": str(home),
            "CHECKPOINT_DISABLE": "1",
            "HTTP_PROXY": f"http://{proxy}",
            "HTTPS_PROXY": f"http://{proxy}",
            "NO_PROXY": "127.0.0.1",
            **variables,
        }
