"""Install spaCy's small English pipeline, which the tests of --tagger use. It is on conda-forge but not on PyPI."""

import asyncio
import os
import shutil
import sysconfig
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import rattler

PACKAGE = "spacy-model-en_core_web_sm"


async def install():
    with TemporaryDirectory() as scratch:
        gateway = rattler.Gateway(cache_dir=Path(scratch, "index"))
        (records,) = await gateway.query(["conda-forge"], ["noarch"], [f"{PACKAGE} 3.8.*"], recursive=False)
        newest = max(records, key=lambda record: (record.version, record.build_number))
        await rattler.package_streaming.download_and_extract(rattler.Client(), newest.url, Path(scratch, "model"))
        shutil.copytree(Path(scratch, "model", "site-packages"), sysconfig.get_path("purelib"), dirs_exist_ok=True)


if not find_spec("en_core_web_sm"):
    import rattler.package_streaming

    asyncio.run(install())
    os._exit(0)  # The installer's threads can crash an orderly shutdown.
