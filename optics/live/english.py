"""Plain English: a sentence goes to the authoring loop, and each of its moves is kept as an ordinary step."""

from collections.abc import Callable
from functools import partial

from optics.agent.answers import Refusal
from optics.agent.authoring import Author, Stopped
from optics.agent.brief import Brief, Move
from optics.agent.guards import Guards, Intent
from optics.errors import Code, OpticsError
from optics.extras import install_command
from optics.live.workbench import Workbench
from optics.llm.model import Budget, Model, open_model
from optics.project.model import Step
from optics.project.settings import Engine
from optics.project.steps import join_step
from optics.words import plural

_THINKING = "Asking the model. Ctrl-C stops it."


class English:
    def __init__(self, bench: Workbench, confirm: Callable[[str], bool]) -> None:
        self._bench, self._confirm = bench, confirm
        self._budget = Budget(bench.project.settings.model_budget)
        self._model: Model | None = None

    def model(self) -> Model:
        """Read anew from the files after a failure, so that the user can fix the config and carry on."""
        if self._model and not self._model.unavailable:
            return self._model
        project, problems = self._bench.read_project(), list[str]()
        if not project.config_file and not project.settings.llm_models:
            project.settings.llm_models = [Engine(name="gemini"), Engine(name="openai")]
        self._model = open_model(project.settings, self._bench.session.secrets, problems.append, self._budget)
        if self._model is None:
            is_unset = not project.settings.llm_models
            fix = f" For Gemini, run '{install_command('llm')}' and put GEMINI_API_KEY in .env." * is_unset
            causes = " ".join(problems).removeprefix("No model is available. ")
            raise OpticsError(Code.MISSING, f"plain English needs a model. {causes}{fix}")
        return self._model

    def carry_out(self, sentence: str) -> bool:
        bench = self._bench
        model = self.model()
        bench.begin(needs_app=True)
        sentence = bench.hider.sentence(sentence)
        bench.view.say(("english ", "bold cyan"), bench.session.secrets.mask(sentence))
        # With no intent to license it, every risky move is put to the user, even one that the sentence asks for.
        brief = Brief(sentence, Intent(()), checks=True, launches=True)
        done: list[tuple[Move, Step]] = []
        author = Author(model, bench.session, brief, partial(self._perform, sentence, done), self._agrees)
        bench.view.busy(_THINKING)
        try:
            useful = author.stretch()
        except Stopped as stop:
            kept = f" /undo {len(done)} forgets the {plural(len(done), 'step')} that it took." * bool(done)
            bench.view.say(("failed  ", "bold red"), f"The sentence was not carried out: {stop}.{kept}")
            return False
        self._drop_dead_ends(done, useful)
        bench.view.say(("done    ", "bold green"), f"{plural(len(useful), 'step')} kept")
        return True

    def _perform(self, sentence: str, done: list[tuple[Move, Step]], move: Move) -> None:
        bench = self._bench
        opposed = not move.risk and move.node and Guards(Intent((), (sentence,))).against_opposite(move.node)
        if opposed and not self._agrees(move, opposed):
            raise Refusal(opposed)
        # The step must reach the element that the guards saw, and no stand-in.
        healer = bench.session.healer
        was_enabled, healer.enabled = healer.enabled, False
        try:
            outcome = bench.try_step(move.step, rows=False)
        finally:
            healer.enabled = was_enabled
        bench.view.busy(_THINKING)
        if outcome.error:
            raise outcome.error
        done.append((move, bench.recording.steps[-1]))

    def _agrees(self, move: Move, objection: str = "") -> bool:
        risk = (objection or move.risk).replace(", which the step did not ask for", "")
        question = f"The model wants to {join_step(move.step.keyword, move.step.cells)}, but {risk}. Go ahead?"
        agreed = self._confirm(self._bench.session.secrets.mask(question))
        self._bench.view.busy(_THINKING)
        return agreed

    def _drop_dead_ends(self, done: list[tuple[Move, Step]], useful: list[Move]) -> None:
        if len(useful) < len(done):
            kept = [step for move, step in done if any(move is each for each in useful)]
            self._bench.recording.steps[-len(done) :] = kept
            self._bench.keep_draft()
