"""Placeholders by which exported code refers to a secret in one of the project's steps, without holding it."""

import hashlib
import re

from optics.errors import Code, OpticsError
from optics.versions.format import CellReference
from optics.versions.secret_refs import SecretRefs

PLACEHOLDER = re.compile(r"\$\{secret_cell_[0-9a-f]{8}\}")


def placeholder(reference: CellReference) -> str:
    digest = hashlib.sha256(ascii(reference).encode()).hexdigest()[:8]
    return f"${{secret_cell_{digest}}}"


def cell_for(written: str, secret_refs: SecretRefs) -> str:
    """Return the text of the cell that a placeholder stands for."""
    for reference, cell in secret_refs.cells.items():
        if placeholder(reference) == written:
            return cell
    message = f"{written} stands for a secret in a step that the project no longer has. Run 'optics generate' again."
    raise OpticsError(Code.MISSING, message)
