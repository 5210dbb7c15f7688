"""Scripts for a model that authors several objectives in one run."""

import re

from rig.model import GIVE_UP

DONE = {"reason": "It is done", "action": "done"}


class ByObjective:
    """Answers each objective from its own list, and gives up when that runs out."""

    def __init__(self, model, replies):
        self.replies = {objective: list(answers) for objective, answers in replies.items()}
        self.prompts = {}
        model.replies = [self] * 1000

    def __call__(self, prompt):
        objective = re.search(r"^The objective: (.*)$", prompt, re.MULTILINE)[1]
        self.prompts.setdefault(objective, []).append(prompt)
        answers = self.replies.get(objective)
        reply = answers.pop(0) if answers else GIVE_UP
        return reply(prompt) if callable(reply) else reply


def row(prompt, wording):
    """The name of the listing's row that says this."""
    return re.search(rf'^(e\d+) \S+ "{re.escape(wording)}"', prompt, re.MULTILINE)[1]
