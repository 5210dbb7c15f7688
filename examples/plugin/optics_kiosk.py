"""A driver for a ticket machine that lives in memory. A real one would talk to its device instead."""

import io

from PIL import Image, ImageDraw

from optics.drivers.protocol import Driver
from optics.screen import Box, Node, Point, Screen

WIDTH, HEIGHT, DENSITY = 320, 160, 2
ADD, CLEAR = Box(20, 90, 130, 44), Box(170, 90, 130, 44)


class KioskDriver(Driver):
    element_timeout = 1

    def start(self) -> None:
        self.price = int(self.engine.capabilities.get("price", 3))
        self.tickets = 0

    def stop(self) -> None:
        """There is no connection to close."""

    def launch(self, app: str, activity: str = "") -> None:
        self.tickets = 0

    def close_app(self) -> None:
        self.tickets = 0

    def screen(self) -> Screen:
        total = f"Total {self.tickets * self.price} EUR"
        nodes = [Node(tag="label", text=total, own_text=total, box=Box(20, 20, 280, 44), handle="total")]
        for name, box in (("Add ticket", ADD), ("Start again", CLEAR)):
            nodes.append(Node(role="button", text=name, own_text=name, box=box, clickable=True, handle=name))
        return Screen(nodes, WIDTH, HEIGHT)

    def screenshot(self) -> bytes:
        picture = Image.new("RGB", (WIDTH * DENSITY, HEIGHT * DENSITY), "white")
        pen = ImageDraw.Draw(picture)
        for node in self.screen().nodes:
            x, y, width, height = (measure * DENSITY for measure in node.box)
            pen.rectangle((x, y, x + width, y + height), "lightblue" if node.clickable else "white")
            pen.text((x + width / 2, y + height / 2), node.text, "black", anchor="mm", font_size=18 * DENSITY)
        png = io.BytesIO()
        picture.save(png, "PNG")
        return png.getvalue()

    def press_at(self, point: Point) -> None:
        if ADD.holds(point):
            self.tickets += 1
        elif CLEAR.holds(point):
            self.tickets = 0

    def type_text(self, text: str) -> None:
        raise self.unsupported("Typing")

    def press_key(self, key: str) -> None:
        raise self.unsupported("A key")
