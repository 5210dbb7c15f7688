"""Which heals the ids and names of a command stand for, and why one of them is refused."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from optics.errors import Code, OpticsError
from optics.heal.decided import DecidedHeals, HealVerdict
from optics.heal.listed import ListedHeal
from optics.heal.records import is_id, is_id_of_same_element
from optics.keywords.declaration import ModelUse
from optics.keywords.registry import keywords
from optics.words import did_you_mean

_ELSEWHERE = "For a run made elsewhere, such as in CI, download its output folder and add --from FOLDER."


@dataclass
class HealChoice:
    heals: list[ListedHeal] = field(default_factory=list)
    said: list[str] = field(default_factory=list)  # About those that were named and need nothing done.


@dataclass
class HealChooser:
    open_heals: Sequence[ListedHeal]  # They wait for a decision.
    closed_heals: Sequence[ListedHeal]  # They are decided, or the files have been edited since.
    stopped_heals: Sequence[ListedHeal]  # Those of the memory too, whatever the others are from.
    verdict_on: Callable[[ListedHeal], HealVerdict | None]
    decided: DecidedHeals
    is_from_folder: bool

    def choose(self, names: Sequence[str], wanted: HealVerdict) -> HealChoice:
        """With no names, every confirmed heal. Raises if any one name cannot be acted on."""
        choice = HealChoice()
        for name in names:
            if not any(_is_named(heal, name, wanted) for heal in self.open_heals):
                choice.said.append(self._already(name, wanted))
        for heal in self.open_heals:
            if any(_is_named(heal, name, wanted) for name in names) or (not names and heal.is_confirmed):
                choice.heals.append(heal)
        if wanted is HealVerdict.APPLIED:
            self._leave_out_unwritable(choice, must_raise=bool(names))
            self._refuse_stopped_locators(choice.heals)
        return choice

    def _leave_out_unwritable(self, choice: HealChoice, *, must_raise: bool) -> None:
        for heal in list(choice.heals):
            if reason := self._why_unwritable(heal):
                if must_raise:
                    raise _refusal(reason)
                choice.heals.remove(heal)
                choice.said.append(f"Not applied: {reason}")

    def _why_unwritable(self, heal: ListedHeal) -> str:
        known = keywords()
        if heal.is_masked:
            return f"the heal of '{heal.element}' holds a secret, which is masked here. Write its locator by hand."
        if any(step.keyword not in known or known[step.keyword].model_use < ModelUse.HEALING for step in heal.way):
            return f"the heal of '{heal.element}' has a step that no heal may take. Run the tests again."
        if self.is_from_folder and heal.other_id != heal.id:
            cause = f"results.json has the heal of '{heal.element}' with a part masked or edited."
            return f"{cause} Run the tests here, or write its locator by hand."
        return ""

    def _refuse_stopped_locators(self, chosen: list[ListedHeal]) -> None:
        """Another heal may give a shared element the very locator whose press was stopped."""
        added = {(heal.element, heal.to) for heal in chosen if heal.adds_value}
        allowed = {(heal.element, heal.to, heal.stopped) for heal in chosen}
        for heal in self.stopped_heals:
            if (heal.element, heal.to) in added and (heal.element, heal.to, heal.stopped) not in allowed:
                raise self._stopped(heal)

    def _already(self, name: str, wanted: HealVerdict) -> str:
        """The line for a heal on which this very decision has been made. Raises for any other name."""
        closed = next((heal for heal in self.closed_heals if name in heal.ids), None)
        logged = None if closed and self.is_from_folder else self.decided.by_id(name)
        if logged:
            element, verdict = logged.element, logged.verdict
        elif closed and (found := self.verdict_on(closed)):
            element, verdict = closed.element, found
        else:
            raise _edited(closed) if closed else self._unknown(name)
        if verdict is wanted:
            return f"The heal {name} of '{element}' is already {verdict}, so nothing was changed for it."
        fix = "write its locator by hand" if verdict is HealVerdict.REJECTED else "take its locator out of the file"
        raise _refusal(f"the heal {name} of '{element}' is already {verdict}. To change your mind, {fix}.")

    def _unknown(self, name: str) -> OpticsError:
        if stopped := next((heal for heal in self.open_heals if heal.element == name), None):
            return self._stopped(stopped)
        if closed := next((heal for heal in self.closed_heals if heal.element == name), None):
            verdict = self.verdict_on(closed)
            return _refusal(f"the heal of '{name}' is already {verdict}.") if verdict else _edited(closed)
        if newer := [heal for heal in self.open_heals if is_id_of_same_element(name, heal.id)]:
            return self._changed(name, newer)
        if self.is_from_folder:
            return _refusal(f"that run has no heal for '{name}'. Name the folder of the run whose report you read.")
        if is_id(name):
            return _refusal(f"there is no heal for '{name}' here. 'optics heals list' shows them all. {_ELSEWHERE}")
        if last := self.decided.last_of(name):
            return _refusal(f"there is no heal for '{name}'. Its last one is already {last.verdict}.")
        fix = did_you_mean(name, [heal.element for heal in self.open_heals])
        return _refusal(f"there is no heal for '{name}'.{fix or f' {_ELSEWHERE}'}")

    def _changed(self, name: str, newer: list[ListedHeal]) -> OpticsError:
        now = ", and ".join(f"{_described(heal)} (id {heal.id})" for heal in newer)
        cause = f"the heal of '{newer[0].element}' has changed since {name} was shown. It is now {now}."
        if self.is_from_folder:
            return _refusal(f"{cause} Look at that run's report, and use its id.")
        return _refusal(f"{cause} Look at it with 'optics heals list' or 'optics review', and use its id. {_ELSEWHERE}")

    def _stopped(self, heal: ListedHeal) -> OpticsError:
        cause = f"the heal of '{heal.element}' was stopped when it tried to send {heal.stopped}."
        same = [each for each in self.stopped_heals if (each.element, each.to) == (heal.element, heal.to)]
        if any(each.stopped != heal.stopped for each in same):
            cause += f" On other pages, it tried {', '.join(each.stopped for each in same if each is not heal)}."
        source = " --from FOLDER" if self.is_from_folder and heal in self.open_heals else ""
        ids = " ".join(dict.fromkeys(each.id for each in same if not source or each in self.open_heals))
        return _refusal(f"{cause} If that is right, run: optics heals apply {ids}{source}")


def _is_named(heal: ListedHeal, name: str, wanted: HealVerdict) -> bool:
    # To let through a request that was stopped, a person must have seen that very heal.
    needs_id = wanted is HealVerdict.APPLIED and heal.stopped
    return name in heal.ids or (name == heal.element and not needs_id)


def _described(heal: ListedHeal) -> str:
    parts = [*(f"{step.keyword} {' '.join(step.params)}, then" for step in heal.way), heal.to]
    if heal.place.page:
        parts.append(f"on {heal.place.page}")
    if heal.stopped:
        parts.append(f"stopped from sending {heal.stopped}")
    return " ".join(parts)


def _edited(heal: ListedHeal) -> OpticsError:
    cause = f"the locator or the steps of '{heal.element}' have been edited since {heal.from_} healed."
    return _refusal(f"{cause} Run the tests again, and decide on what they find.")


def _refusal(message: str) -> OpticsError:
    return OpticsError(Code.BAD_PARAMETER, message)
