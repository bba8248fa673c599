"""Runs every check and test, installing what they need. With arguments, runs only pytest, with those."""

import os
import shutil
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from scripts.environment import BIN, PYTHON, ROOT, install, run, stamp_for

MODULE = ROOT / "foundry-module"


def install_node_tools() -> None:
    npm = shutil.which("npm")
    if npm is None:
        sys.exit("The tests need Node.js 20 or newer, with npm. See nodejs.org.")
    stamp = stamp_for(MODULE / "node_modules", MODULE / "package-lock.json")
    if not stamp.exists():
        run(npm, "ci", "--no-audit", "--no-fund", "--loglevel=error", cwd=MODULE)
        stamp.touch()


def has_browser() -> bool:
    browsers = ("chromium", "chromium-browser", "google-chrome")
    return "FISTFUL_CHROMIUM" in os.environ or any(map(shutil.which, browsers))


def install_debian_programs() -> None:
    """Chromium for the browser tests and Caddy for the proxy tests, where Debian's packages are at hand."""
    missing = [] if has_browser() else ["chromium", "chromium-headless-shell"]
    missing += [] if shutil.which("caddy") else ["caddy"]
    if missing and sys.platform == "linux" and os.geteuid() == 0 and shutil.which("apt-get"):
        os.environ["DEBIAN_FRONTEND"] = "noninteractive"
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-qq", "--no-install-recommends", "fonts-dejavu-core", *missing)


def check_python() -> None:
    run(BIN / "ruff", "check")
    run(BIN / "ruff", "format", "--check")
    run(BIN / "mypy")
    run(BIN / "lint-imports", "--no-cache")
    run(PYTHON, "-m", "scripts.generate.protocol_types", "--check")


def check_javascript() -> None:
    tools = MODULE / "node_modules"
    run(sys.executable, "-m", "scripts.generate.copy_libraries", "--check")
    run("node", tools / "eslint/bin/eslint.js", "--config", MODULE / "eslint.config.mjs", "--max-warnings=0", ".")
    ours = ("**/*.{mjs,ts,css}", "!foundry-module/vendor/**")
    run("node", tools / "prettier/bin/prettier.cjs", "--print-width=120", "--check", *ours)
    # With room for young objects, it collects less garbage and takes a sixth less time.
    run(
        "node",
        "--min-semi-space-size=64",
        "--max-semi-space-size=64",
        tools / "typescript/bin/tsc",
        "--project",
        MODULE,
    )


def check_after(installing: Future[None], check: Callable[[], None]) -> None:
    installing.result()
    check()


def run_tests(arguments: list[str]) -> None:
    if not has_browser():
        run(PYTHON, "-m", "playwright", "install", "chromium")
    # Two for each core, since a browser test waits for half of its time.
    workers = min(2 * (os.cpu_count() or 1), 4)
    run(PYTHON, "-m", "pytest", *(arguments or ["-q", f"--numprocesses={workers}", "--dist=worksteal"]))


if __name__ == "__main__":
    # Without bytecode, each of the many interpreters would compile all that it imports.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with ThreadPoolExecutor(max_workers=5) as pool:
        python, node = pool.submit(install, "requirements-dev.txt"), pool.submit(install_node_tools)
        wanted = [] if sys.argv[1:] else [(python, check_python), (node, check_javascript)]
        checks = [pool.submit(check_after, *each) for each in wanted]
        for installing in (python, node, pool.submit(install_debian_programs)):
            installing.result()
        # The tests do not wait for a check that is still running, but one that has failed by now stops them.
        for check in checks:
            if check.done():
                check.result()
        run_tests(sys.argv[1:])
        if any(check.exception() for check in checks):
            sys.exit('The tests passed, but a check did not. Look above for "Failed:".')
