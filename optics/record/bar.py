"""What the bar in the page shows. `page/layer.js` draws it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class BarButton:
    label: str
    command: str


CANCEL = BarButton("Cancel", "cancel")


@dataclass
class BarQuestion:
    title: str
    choices: list[BarButton]  # Enter takes the first.
    lines: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    field: str = ""  # The label of a field for a name, if it has one.
    value: str = ""


@dataclass
class BarState:
    steps: str = ""
    last: str = ""
    notice: str = ""
    is_warning: bool = False
    choices: list[BarButton] = field(default_factory=list)
    question: BarQuestion | None = None
    is_pointing: bool = False
    is_at_top: bool = False
    is_hidden: bool = False

    def say(self, notice: str = "", *, is_warning: bool = False) -> None:
        self.notice = notice
        self.is_warning = is_warning
        self.choices = []
