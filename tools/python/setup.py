"""Builds the package together with the library's own sources, so that it needs no libsitb."""
import atexit
import pathlib
import re
import shutil
import sysconfig

from setuptools import setup  # type: ignore[import]

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parent.parent
# setuptools takes no source from outside its folder. A source distribution carries this copy.
SOURCE = HERE / "build-source"
# Without the GIL there is no stable ABI, and cffi needs its version 2.0 and Python 3.14.
FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
CFFI = "cffi>=2.0" if FREE_THREADED else "cffi>=1.15"


def copy_sources() -> None:
    shutil.rmtree(SOURCE, ignore_errors=True)
    for pattern in (ROOT / "tools/binding/sources.txt").read_text("utf-8").split():
        for file in ROOT.glob(pattern):
            copy = SOURCE / file.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, copy)
    for pattern in (ROOT / "tables/writing.txt").read_text("utf-8").split():
        for file in (SOURCE / "tables").glob(pattern):
            file.unlink()
    for name in ("CMakeLists.txt", "LICENSE", "docs/python.md"):
        shutil.copy2(ROOT / name, SOURCE)


if (ROOT / "tools/binding").is_dir():
    copy_sources()
    atexit.register(shutil.rmtree, SOURCE)

setup(
    name="sitb",
    version=re.findall(r"project\(sitb VERSION (\S+)", (SOURCE / "CMakeLists.txt").read_text())[0],
    description="Probes Sittuyin endgame tablebases",
    long_description=(SOURCE / "python.md").read_text("utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    license_files=["build-source/LICENSE"],
    python_requires=">=3.14" if FREE_THREADED else ">=3.9",
    packages=["sitb"],
    package_data={"sitb": ["py.typed", "*.pyi"]},
    setup_requires=[CFFI],
    install_requires=[CFFI],
    cffi_modules=["extension.py:builder"],
    options={} if FREE_THREADED else {"bdist_wheel": {"py_limited_api": "cp39"}},
    zip_safe=False,
)
