"""Describing a heal that was carried out: for the step's result, and for the memory."""

from collections.abc import Sequence
from dataclasses import astuple
from datetime import date

from optics.heal.context import HealContext
from optics.heal.records import ElementKey, KnownHeal, StepPlace
from optics.heal.request import HealCandidate, HealRequest
from optics.keywords.call import Argument
from optics.keywords.own import own_keyword_files
from optics.keywords.parameters import ELEMENTS
from optics.matching.fingerprint import Fingerprint
from optics.project.model import Project
from optics.results import Heal, SuggestedStep
from optics.screen import Screen
from optics.secrets import Secrets


def report_of_new_heal(
    request: HealRequest[object],
    candidate: HealCandidate,
    locator: str | None,
    remembered: Sequence[Fingerprint],
    fingerprint: Fingerprint | None,
) -> Heal:
    now = fingerprint.describe() if fingerprint else str(candidate.node)
    return Heal(
        by=candidate.by,
        from_=request.query.target.locators[0].written,
        to=locator or now,
        steps=[*candidate.way, _suggested_step(request, locator or candidate.node.wording)],
        element=request.query.target.name,
        was=remembered[0].describe() if remembered else "",
        now=now,
        evidence=candidate.evidence,
        usage=candidate.usage,
        locators=[locator.written for locator in request.query.target.locators],
    )


def report_of_replay(
    request: HealRequest[object], heal: KnownHeal, way: Sequence[SuggestedStep], *, is_from_earlier_run: bool
) -> Heal:
    return Heal(
        by=heal.by,
        from_=heal.from_,
        to=heal.to,
        steps=[*way, _suggested_step(request, heal.to)],
        replayed=is_from_earlier_run,
        element=request.query.target.name,
        was=heal.was,
        now=heal.now,
        evidence=list(heal.evidence),
    )


def show_typed_text(report: Heal, request: HealRequest[object]) -> None:
    """The text was masked when the heal was found, and may have gone into a plain field since."""
    has_locator = report.to != report.now
    if has_locator and report.steps:
        report.steps[-1] = _suggested_step(request, report.to)


def identify(report: Heal, kept: KnownHeal, subject: ElementKey, secrets: Secrets) -> None:
    """Give the report its id, and all that applying it needs where the memory does not have it."""
    # The id is of the heal as it is stored and shown.
    report.id = secrets.scrub(kept).id_for(subject)
    report.locators = list(subject.locators)
    report.pick = subject.pick
    report.page, report.screen_size = kept.place.page, kept.place.size
    report.way = list(kept.way)
    report.rewrites = [astuple(place) for place in kept.steps]


def heal_to_remember(
    context: HealContext,
    request: HealRequest[object],
    candidate: HealCandidate,
    report: Heal,
    fingerprint: Fingerprint,
    first_screen: Screen,
) -> KnownHeal | None:
    """The heal in its stored form, or None if a later run could not replay it."""
    memory, way = context.memory, candidate.way
    was_only_late = candidate.is_original and not way
    # A locator that quotes what this run typed would put that text in the store, and miss in the next run.
    texts = [report.to, *(param for step in way for param in step.params)]
    quotes_typed_text = any(memory.redactor.text(text) != text for text in texts)
    if was_only_late or quotes_typed_text:
        return None
    return KnownHeal(
        place=memory.place_of(candidate.screen),
        by=candidate.by,
        from_=report.from_,
        to=report.to,
        now=report.now,
        fingerprint=fingerprint,
        since=date.today(),
        was=report.was,
        evidence=tuple(map(memory.redactor.text, candidate.evidence)),
        way=tuple(way),
        start=memory.place_of(first_screen) if way else None,
        steps=step_places(request, context.project, way),
        is_in_place=candidate.is_in_place,
        needs_full_id=bool(way),
    )


def step_places(request: HealRequest[object], project: Project, way: Sequence[SuggestedStep]) -> tuple[StepPlace, ...]:
    """Where `heals apply` must rewrite the step. Empty when a new value for its element is enough."""
    element = _argument_of(request)
    module = project.modules.get(request.record.module)
    is_value_enough = ElementKey.of(request.query).takes_new_value and not way
    if element is None or is_value_enough:
        return ()
    cell = request.step.cells[element.position]
    if request.step.source and request.step.source.file in own_keyword_files():
        return (StepPlace(request.step.source.file, cell),)
    if module is None:
        return ()
    holders = [step for step in module.steps if cell in step.cells]
    uses = [use for use, step in enumerate(holders) if step is request.step]
    return tuple(StepPlace(module.name, cell, use, len(holders)) for use in uses)


def _argument_of(request: HealRequest[object]) -> Argument | None:
    """The argument that names the element and no other. A check's cell may list several, as `a|b`."""
    call, target = request.call, request.query.target
    own_cells = (target.locators[0].written, f"${{{target.name}}}")
    alone = (argument for argument in call.of_type(ELEMENTS) if argument.cell in own_cells)
    return call.element_for(target) or next(alone, None)


def _suggested_step(request: HealRequest[object], locator: str) -> SuggestedStep:
    """The step as it would be written with the new locator."""
    call = request.call
    healed = _argument_of(request)
    dropped = call.picking_arguments(healed) if healed else []
    params: list[str] = []
    for argument in sorted(call.arguments, key=lambda each: call.keyword.parameters.index(each.parameter)):
        if argument in dropped:
            continue
        shown = request.record.params[argument.position]
        is_masked = shown != request.step.cells[argument.position]
        if argument is healed:
            value = locator
        elif is_masked:
            value = shown
        else:
            value = argument.cell
        is_in_place = call.keyword.parameters.index(argument.parameter) == len(params)
        params.append(value if is_in_place else f"{argument.parameter.name}={value}")
    if call.store_as:
        params.append(f"store_as={call.store_as}")
    return SuggestedStep(call.keyword.slug, params)
