"""The optional parts of Optics, as the installed package's metadata declares them."""

import contextlib
from importlib import metadata
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from packaging.requirements import Requirement

DISTRIBUTION = "optics-runner"
# Packages that also satisfy a requirement. All builds of OpenCV install the same files, so a second build would
# overwrite the first.
_STAND_INS = {"opencv-python-headless": ("opencv-python", "opencv-contrib-python", "opencv-contrib-python-headless")}


def extra_names() -> list[str]:
    return sorted(metadata.metadata(DISTRIBUTION).get_all("Provides-Extra") or [])


def requirements_of(extra: str, distribution: str = DISTRIBUTION) -> list["Requirement"]:
    """The extra's requirements on this machine, without their environment markers, so any installer accepts them."""
    from packaging.requirements import Requirement

    added = []
    for requirement in map(Requirement, metadata.requires(distribution) or []):
        marker, requirement.marker = requirement.marker, None
        if marker and marker.evaluate({"extra": extra}) and not marker.evaluate({"extra": ""}):
            added.append(requirement)
    return added


def missing_from(extra: str, distribution: str = DISTRIBUTION) -> list["Requirement"]:
    """The extra's requirements that are absent or too old. The packages are not imported."""
    return [requirement for requirement in requirements_of(extra, distribution) if not _is_met(requirement)]


def install_command(extra: str) -> str:
    return f"optics setup --install {extra}"


def _is_met(requirement: "Requirement") -> bool:
    for name in (requirement.name, *_STAND_INS.get(requirement.name, ())):
        with contextlib.suppress(metadata.PackageNotFoundError):
            return requirement.specifier.contains(metadata.version(name), prereleases=True)
    return False
