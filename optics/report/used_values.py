"""A step's values in words, for the reports that are written once a run is over."""

from optics.report.lines import step_line
from optics.results import StepResult, UsedValue
from optics.secrets import MASK


def value_lines(step: StepResult) -> list[str]:
    """Such as `user = Ana`. An address that the step spells out itself is not repeated."""
    lines = [_value_line(value) for value in step.values]
    if step.opened and step.opened not in step.params:
        lines.append(f"opens {step.opened}")
    return lines


def values_suffix(step: StepResult) -> str:
    return "".join(f"  [{line}]" for line in value_lines(step))


def step_line_with_values(step: StepResult) -> str:
    return step_line(step) + values_suffix(step)


def _value_line(value: UsedValue) -> str:
    line = f"{value.name} = {' | '.join(text or '(empty)' for text in value.texts)}"
    if value.count > len(value.texts) and value.texts != [MASK]:
        line += f" and {value.count - len(value.texts):,} more"
    return line
