"""The app that the frozen projects test, in three editions. Only add to it: the frozen memory describes these pages."""

from rig.site import Site

ADDRESS_VARIABLE = "SHOP_URL"


def _button(name, says, attributes=""):
    return f"""<button {attributes} onclick="out.textContent = '{says}'">{name}</button>"""


def _behind(menu, button):
    return f"""<button onclick="this.nextSibling.hidden = false">{menu}</button><span hidden>{button}</span>"""


def _moved(menu, name, says):
    """A changed flow, which no heal of a locator can follow."""
    return _behind(menu, _button(name, says))


def page(edition):
    """The second edition drops two ids and changes two flows. The third drops another id and changes another flow."""
    controls = [
        _button("Browse", "Catalogue", "id=browse" if edition < 2 else ""),
        _button("Basket", "Two items", "id=basket" if edition < 2 else ""),
        _button("Help", "Questions", "id=help" if edition < 3 else ""),
        _button("Dark theme", "Lights out") if edition < 2 else _moved("Appearance", "Dark theme", "Lights out"),
        _button("Gift wrap", "Wrapped") if edition < 2 else _moved("Extras", "Gift wrap", "Wrapped"),
        _button("Parcels", "On its way") if edition < 3 else _moved("Account", "Parcels", "On its way"),
    ]
    return f"<h1>Shop</h1>{''.join(f'<p>{control}</p>' for control in controls)}<p id=out></p>"


class Shop(Site):
    def open_to(self, project, edition):
        project.env[ADDRESS_VARIABLE] = self.show(page(edition))
