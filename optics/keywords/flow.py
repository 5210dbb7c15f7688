"""Running one module from another."""

from optics.keywords.context import Context
from optics.keywords.parameters import ModuleName
from optics.keywords.registry import Group, keyword


@keyword(Group.FLOW)
def execute_module(context: Context, module_name: ModuleName) -> None:
    """Run another module's steps here."""
    context.run_module(module_name)
