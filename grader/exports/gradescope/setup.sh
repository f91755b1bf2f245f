#!/usr/bin/env bash
# Runs once, when Gradescope builds the image. Gradescope's own harness needs the system's Python, so
# grader gets an environment of its own.
set -euo pipefail
cd "$(dirname "$0")"
[ -d source ] || cd ..

if ! { python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' && python3 -m venv venv; }; then
    # Ubuntu 22.04 has Python 3.10, and of 3.11 only a release candidate. py-rattler is a conda client.
    if ! python3 -m pip --version >/dev/null 2>&1; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq python3-pip
    fi
    python3 -m pip install --quiet --target rattler-client 'py-rattler>=0.30,<0.31'
    PYTHONPATH="$PWD/rattler-client" python3 - "$PWD/python" <<'PYTHON'
import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def fetch():
    packages = await solve(["conda-forge"], ["python=3.13"], virtual_packages=VirtualPackage.detect())
    await install(packages, sys.argv[1], show_progress=False)


asyncio.run(fetch())
PYTHON
    python/bin/python -m venv --clear venv
fi
venv/bin/python -m pip install --quiet --requirement source/requirements.txt

# A fault should stop the build, and not wait for the first student.
PYTHONPATH="$PWD/source/product" venv/bin/python -P -m grader.workflows.autograder "$PWD" --rehearse
