"""Plain English: a model carries out a sentence, and each thing that it does is recorded as an ordinary step."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from optics.agent.author import Author
from optics.agent.conversation import ModelStopped
from optics.agent.task import AuthoringTask, ProposedStep
from optics.errors import Code, OpticsError
from optics.extras import install_command
from optics.live.session import LiveSession
from optics.llm.model import Budget, Model, choose_model
from optics.plugins import built_in_models
from optics.project.model import Step
from optics.project.settings import Engine
from optics.project.steps import join_step
from optics.safety.action import Origin
from optics.safety.intent import Intent
from optics.safety.refusal import Refusal
from optics.words import plural

_THINKING = "Asking the model. Ctrl-C stops it."


class _SentenceStep(NamedTuple):
    proposed: ProposedStep
    recorded: Step


class SentenceRunner:
    def __init__(self, live: LiveSession, confirm: Callable[[str], bool]) -> None:
        self._live = live
        self._confirm = confirm
        self._budget = Budget(live.project.settings.model_budget)
        self._model: Model | None = None

    def model(self) -> Model:
        """Return the model. After a failure the config is read again, so that the user can fix it and carry on."""
        if self._model and not self._model.unavailable:
            return self._model
        project = self._live.read_project()
        settings = project.settings
        if not project.config_file and not settings.llm_models:
            settings.llm_models = [Engine(name=engine.name) for engine in built_in_models()]
        # A model that gives up says why in the sentence's own failure, so its warning is not needed.
        choice = choose_model(settings, self._live.session.secrets, lambda _: None, self._budget)
        if choice.model is None:
            fix = "" if settings.llm_models else _how_to_get_a_model()
            raise OpticsError(Code.MISSING, f"plain English needs a model. {choice.problems}{fix}")
        self._model = choice.model
        return choice.model

    def carry_out(self, sentence: str) -> bool:
        live = self._live
        model = self.model()
        live.prepare(needs_app=True)
        sentence = live.secret_replacer.sentence(sentence)
        live.view.say(("english ", "bold cyan"), live.session.secrets.mask(sentence))
        # Every risky step is put to the user, even one that the sentence asks for.
        intent = Intent(prose=(sentence,), permits_risks=False)
        task = AuthoringTask(sentence, intent, checks=True, launches=True, origin=Origin.PLAIN_ENGLISH)
        done: list[_SentenceStep] = []
        author = Author(model, live.session, task, partial(self._perform, done), self._user_agrees)
        live.view.busy(_THINKING)
        try:
            useful = author.write_steps()
        except ModelStopped as stop:
            message = f"The sentence was not carried out: {stop}."
            if done:
                message += f" /undo {len(done)} forgets the {plural(len(done), 'step')} that it took."
            live.view.say(("failed  ", "bold red"), message)
            return False
        self._drop_dead_ends(done, useful)
        live.view.say(("done    ", "bold green"), f"{plural(len(useful), 'step')} kept")
        return True

    def _perform(self, done: list[_SentenceStep], proposed: ProposedStep) -> None:
        live = self._live
        # No healing: the step must act on exactly the element that the safety gate checked.
        outcome = live.try_step(proposed.step, resolve_refs=False, may_heal=False)
        live.view.busy(_THINKING)
        if outcome.error:
            raise outcome.error
        done.append(_SentenceStep(proposed, live.recording.steps[-1]))

    def _user_agrees(self, proposed: ProposedStep, risk: Refusal) -> bool:
        step = join_step(proposed.step.keyword, proposed.step.cells)
        question = f"The model wants to {step}, but {risk.reason}. Go ahead?"
        agreed = self._confirm(self._live.session.secrets.mask(question))
        self._live.view.busy(_THINKING)
        return agreed

    def _drop_dead_ends(self, done: list[_SentenceStep], useful: list[ProposedStep]) -> None:
        if len(useful) < len(done):
            useful_ids = {id(proposed) for proposed in useful}
            kept = [step.recorded for step in done if id(step.proposed) in useful_ids]
            self._live.recording.steps[-len(done) :] = kept
            self._live.back_up_recording()


def _how_to_get_a_model() -> str:
    engine = built_in_models()[0]
    install = install_command(" ".join(engine.extras))
    return f" For {engine.title}, run '{install}' and put {engine.key_variables[0]} in .env."
