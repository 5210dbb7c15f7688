"""Listing heals and proposals, applying them to the user's files, and rejecting them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from optics.errors import Code, OpticsError
from optics.heal.choice import HealChoice, HealChooser
from optics.heal.decided import DecidedHeals, HealVerdict
from optics.heal.healed_steps import HealedSteps
from optics.heal.listed import ListedHeal, heals_in_record, heals_of_run
from optics.heal.records import FORMAT, ElementKey, ElementRecord, KnownHeal, RejectedHeal
from optics.heal.store import MemoryStore, as_json
from optics.heal.writer import HealWriter
from optics.keywords.registry import keywords
from optics.project.edits import Edits
from optics.project.model import Project, Step
from optics.results import RunResult
from optics.words import shorten

_LONGEST_LIST = 200


class Review:
    """Works on the project as it was loaded, so make a new one after `apply` or `reject`."""

    def __init__(self, project: Project, warn: Callable[[str], None], run: RunResult | None = None) -> None:
        """With `run`, the heals are those of that run, of which this project may have no memory."""
        self._project = project
        self._store = MemoryStore(project.root, warn)
        self._heals_of_run = None if run is None else heals_of_run(run)
        self._healed_steps = HealedSteps(project, self._heals_of_run or ())
        self._records: dict[str, ElementRecord] = {}  # By file name.
        self._last_chooser: HealChooser | None = None
        if run and any(step.heal and not step.heal.locators for step in run.healed_steps()):
            warn("An earlier Optics made that run, and left out what applying its heals needs. Run the tests again.")

    def heals(self) -> list[ListedHeal]:
        """Those that wait for a decision."""
        return list(self._chooser.open_heals)

    def outdated_in_run(self) -> list[ListedHeal]:
        """The run's heals that nobody has decided on, and whose locators or steps have been edited since."""
        closed = self._chooser.closed_heals if self._heals_of_run else ()
        return [heal for heal in closed if not self._verdict_on(heal)]

    def apply(self, names: Sequence[str], shown: str | None = None) -> list[str]:
        """Write heals into the project, and return a line for each. The files and the store change atomically.

        `names` are ids and elements. With none, every confirmed heal is applied. `shown` is as for `Edits.commit`.
        """
        with self._locked():
            edits, summary = self.edits_to_apply(names)
            edits.commit(shown)
        return summary

    def edits_to_apply(self, names: Sequence[str]) -> tuple[Edits, list[str]]:
        """What `apply` would write, and its lines."""
        edits = Edits(self._project, keywords())
        writer = HealWriter(edits, self._healed_steps)
        choice = self._chooser.choose(names, HealVerdict.APPLIED)
        python_files_of = self._healed_steps.python_files_of
        summary = [*choice.said, *(_by_hand(heal, file) for heal in choice.heals for file in python_files_of(heal))]
        heals = [heal for heal in choice.heals if not python_files_of(heal)]
        summary += map(writer.add, heals)
        for subject, own_heals in _by_subject(heals).items():
            summary += writer.remove_lost_paths(self._record_of(subject).for_subject(subject), own_heals)
            summary += _left_behind(subject, writer.steps_left_with(own_heals))
        writer.rewrite_steps()
        applied = self._update_memory(edits, writer, heals)
        DecidedHeals(self._project.root).add([*heals, *applied], HealVerdict.APPLIED, edits)
        return edits, list(dict.fromkeys(summary))

    def reject(self, names: Sequence[str]) -> list[str]:
        edits = Edits(self._project, keywords())
        with self._locked():
            choice = self._chooser.choose(names, HealVerdict.REJECTED)
            self._add_rejections(edits, choice)
            edits.commit()
        summary = [f"'{heal.element}' will not be healed to {heal.now or heal.to} again." for heal in choice.heals]
        return list(dict.fromkeys([*choice.said, *summary]))

    def _add_rejections(self, edits: Edits, choice: HealChoice) -> None:
        all_rejected = list(choice.heals)
        for subject, heals in _by_subject(choice.heals).items():
            record = self._record_of(subject)
            if record.is_empty and self._store.path_of(record).exists() and subject.file_name not in self._records:
                message = f"{self._store.path_of(record)} cannot be read, so the rejection cannot be kept in it."
                raise OpticsError(Code.UNPARSABLE, f"{message} Restore or delete it.")
            rejected = {*record.rejected, *(RejectedHeal(heal.to, heal.now) for heal in heals)}
            # A rejection is of the new locator, on whichever page.
            gone = [heal for heal in heals_in_record(record) if any(heal.to == each.to for each in heals)]
            self._write(edits, replace(_without(record, gone), rejected=tuple(sorted(rejected))))
            all_rejected += [heal for heal in gone if heal not in heals]
        DecidedHeals(self._project.root).add(all_rejected, HealVerdict.REJECTED, edits)

    def _update_memory(self, edits: Edits, writer: HealWriter, applied: list[ListedHeal]) -> list[ListedHeal]:
        """Drop the applied heals, and keep the others fit for the edited files. Return any that came with them."""
        ids = {heal.id for heal in applied}
        values = {(heal.element, heal.to) for heal in applied if heal.adds_value}
        in_memory = HealedSteps(self._project)
        all_done = []
        for record in self._records.values():
            listed = heals_in_record(record)
            if not any(map(in_memory.is_current, listed)):
                continue
            done = [heal for heal in listed if heal.id in ids or _needs_only_one_of(values, heal)]
            if (after := _once_applied(record, done, writer)) != record:
                self._write(edits, after)
            all_done += [heal for heal in done if heal.id not in ids]
        return all_done

    @property
    def _chooser(self) -> HealChooser:
        self._last_chooser = self._last_chooser or self._read_heals()
        return self._last_chooser

    def _read_heals(self) -> HealChooser:
        self._records = {record.subject.file_name: record for record in self._store.records()}
        is_from_folder = self._heals_of_run is not None
        stored = [heal for record in self._records.values() for heal in heals_in_record(record)]
        every = stored if self._heals_of_run is None else self._heals_of_run
        open_heals, closed_heals = [], []
        for heal in every:
            if self._healed_steps.is_current(heal) and not (is_from_folder and self._verdict_on(heal)):
                open_heals.append(heal)
            else:
                closed_heals.append(heal)
        stopped = [heal for heal in open_heals if heal.stopped]
        if is_from_folder:
            stopped += filter(HealedSteps(self._project).is_current, (heal for heal in stored if heal.stopped))
        decided = DecidedHeals(self._project.root)
        return HealChooser(open_heals, closed_heals, stopped, self._verdict_on, decided, is_from_folder)

    def _verdict_on(self, heal: ListedHeal) -> HealVerdict | None:
        """By the files alone, in which someone else may have decided."""
        if self._healed_steps.is_in_files(heal):
            return HealVerdict.APPLIED
        if any(rejected.to == heal.to for rejected in self._record_of(heal.subject).rejected):
            return HealVerdict.REJECTED
        return None

    def _record_of(self, subject: ElementKey) -> ElementRecord:
        return self._records.get(subject.file_name) or ElementRecord(FORMAT, subject)

    def _write(self, edits: Edits, record: ElementRecord) -> None:
        edits.write(self._store.path_of(record), None if record.is_empty else as_json(record))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with self._store.locked():
                # A run may have written before the lock was taken.
                self._last_chooser = None
                yield
        except OSError as error:
            reason = error.strerror or "a run holds it, so try again"
            raise OpticsError(Code.FAILED, f"{self._store.folder} cannot be written: {reason}.") from None


def _by_subject(heals: Sequence[ListedHeal]) -> dict[ElementKey, list[ListedHeal]]:
    by_subject: dict[ElementKey, list[ListedHeal]] = {}
    for heal in heals:
        by_subject.setdefault(heal.subject, []).append(heal)
    return by_subject


def _needs_only_one_of(values: set[tuple[str, str]], heal: ListedHeal) -> bool:
    """Whether one of these values of elements is all that the heal would write."""
    has_path_to_remove = heal.subject.for_checks and heal.subject.has_path
    return heal.adds_value and not (heal.way or has_path_to_remove) and (heal.element, heal.to) in values


def _without(record: ElementRecord, heals: Sequence[ListedHeal]) -> ElementRecord:
    ids = {heal.id for heal in heals}

    def left(stored: tuple[KnownHeal, ...]) -> tuple[KnownHeal, ...]:
        return tuple(heal for heal in stored if heal.id_for(record.subject) not in ids)

    return replace(record, heals=left(record.heals), unconfirmed=left(record.unconfirmed))


def _by_hand(heal: ListedHeal, file: str) -> str:
    steps = [f"{each.keyword} {' '.join(each.params)}, then " for each in heal.way]
    return f"{file}: Optics does not edit Python. In place of {heal.from_}, write {''.join(steps)}{heal.to}"


def _left_behind(subject: ElementKey, steps: Sequence[Step]) -> list[str]:
    if not steps:
        return []
    sources = shorten(", ".join(str(step.source) for step in steps), _LONGEST_LIST)
    return [f"Other steps still have '{subject.element}', and were not changed: {sources}"]


def _once_applied(record: ElementRecord, done: list[ListedHeal], writer: HealWriter) -> ElementRecord:
    """The record without what the old locator saw. The next run remembers the element by its new one."""
    rest = _without(record, done)
    if writer.steps_left_with(done):
        # Those steps can heal only from what it saw.
        done = []
    elif not (rest.heals or rest.unconfirmed):
        return ElementRecord(record.format, record.subject, rejected=record.rejected)
    outdated = {heal.place for heal in done} - {heal.place for heal in (*rest.heals, *rest.unconfirmed)}
    return replace(
        rest,
        subject=writer.subject_after(record.subject),
        looks=tuple(snapshot for snapshot in rest.looks if snapshot.place not in outdated),
        heals=tuple(map(writer.heal_after, rest.heals)),
        unconfirmed=tuple(map(writer.heal_after, rest.unconfirmed)),
    )
