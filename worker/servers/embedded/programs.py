"""Installing the servers' programs from conda-forge, once, into the cache folder."""

import os
import shutil
import sys
from pathlib import Path

from ingest.errors import NewsrakeError
from worker.servers.embedded.places import exclusive

POSTGRES_MAJOR = "18"


def install(cache: Path, postgres_major: str = POSTGRES_MAJOR) -> Path:
    """Return the folder of the programs. They cannot be moved once they are installed."""
    prefix = cache / f"servers-{postgres_major}"
    if not (finished := prefix / "installed").exists():
        mask = os.umask(0o022)
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with exclusive(cache / "install.lock"):
                if not finished.exists():
                    print(f"Installing PostgreSQL and Valkey into {prefix} (once)...", file=sys.stderr)
                    _install_apart(prefix, [f"postgresql {postgres_major}.*", "valkey-server >=8"])
                    finished.touch()
        finally:
            os.umask(mask)
    return prefix / "bin"


def _install_apart(prefix: Path, packages: list[str]) -> None:
    """The installer starts threads, so it gets a process of its own: this one will fork."""
    import subprocess

    shutil.rmtree(prefix, ignore_errors=True)
    command = [sys.executable, "-P", "-m", __name__, str(prefix), *packages]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if not (prefix / "bin" / "postgres").exists() or done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise NewsrakeError(
            f"cannot install the servers from conda-forge ({cause}); check the network, "
            "or set NEWSRAKE_DATABASE_URL and NEWSRAKE_REDIS_URL to use your own"
        )


async def _install(prefix: Path, packages: list[str]) -> None:
    import rattler

    downloads = prefix.with_name("downloads")
    gateway = rattler.Gateway(cache_dir=downloads / "index")
    records = await rattler.solve(["conda-forge"], packages, gateway, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
    shutil.rmtree(downloads)


if __name__ == "__main__":
    import asyncio

    try:
        asyncio.run(_install(Path(sys.argv[1]), sys.argv[2:]))
    except Exception as error:
        sys.exit(" ".join(str(error).split()))
    os._exit(0)  # The installer's threads can crash an orderly shutdown.
