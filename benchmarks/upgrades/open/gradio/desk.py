"""A support desk, which runs on either release. Run with AGE PORT."""

import sys
from typing import Any

import gradio as gr
import uvicorn
from fastapi import FastAPI

IS_NEW = sys.argv[1] == "new"
SEED = {
    "T-101": {"subject": "Printer jams", "owner": "Ana", "status": "Open"},
    "T-102": {"subject": "VPN drops", "owner": "Ben", "status": "Open"},
    "T-103": {"subject": "New laptop", "owner": "Chen", "status": "Open"},
}
AGENTS = ["Ana", "Ben", "Chen"]

tickets: dict[str, dict[str, str]] = {}
api = FastAPI()


@api.post("/reset")
def reset() -> None:
    tickets.clear()
    tickets.update({code: dict(ticket) for code, ticket in SEED.items()})


@api.patch("/tickets/{code}")
def change(code: str, changes: dict[str, str]) -> None:
    tickets[code].update(changes)


def create(subject: str, details: str, team: str, priority: str, notify: bool) -> str:
    code = f"T-{101 + len(tickets)}"
    tickets[code] = {"subject": subject, "details": details, "owner": team, "status": "Open"}
    return f"Created {code}: {subject}, for {team}, {priority} priority{', with updates' if notify else ''}"


def set_status(code: str, status: str) -> tuple[str, str]:
    tickets[code]["status"] = status
    still_open = sum(ticket["status"] == "Open" for ticket in tickets.values())
    return f"{code} is now {status}", f"{still_open} of {len(tickets)}"


def look_up(code: str) -> tuple[str, str]:
    return tickets[code]["subject"], tickets[code]["owner"]


def assign(code: str, agent: str, note: str) -> str:
    tickets[code]["owner"] = agent
    return f"{code} goes to {agent}: {note}"


def quote(hours: float, extras: list[str], discount: float) -> str:
    return f"${(hours * 80 + len(extras) * 50) * (100 - discount) / 100:.2f}"


def save_settings(signature: str, language: str, days: list[str], is_away: bool) -> str:
    return f"{signature} answers in {language} on {' and '.join(days)}{', away' if is_away else ''}"


def worded(old: str, new: str) -> str:
    return new if IS_NEW else old


def new_ticket_tab(message: Any) -> None:
    subject = gr.Textbox(label="Subject")
    details = gr.Textbox(label=worded("Details", "Description"), lines=2)
    with gr.Row():
        team = gr.Dropdown(["Hardware", "Network", "Accounts"], value="Hardware", label="Team")
        priority = gr.Radio(["Low", "Normal", "High"], value="Normal", label="Priority")
    notify = gr.Checkbox(label="Email me updates")
    fields = [subject, details, team, priority, notify]
    with gr.Row():
        gr.ClearButton([subject, details])
        gr.Button(worded("Submit", "Create ticket"), variant="primary").click(create, fields, message)


def queue_tab(message: Any) -> None:
    count = gr.Textbox("3 of 3", label="Still open", interactive=False)
    for code, ticket in SEED.items():
        with gr.Row():
            gr.Markdown(f"**{code}** {ticket['subject']}")
            for label, status in ((worded("Close", "Resolve"), "Closed"), ("Escalate", "Escalated")):
                gr.Button(label, size="sm").click(set_status, [gr.State(code), gr.State(status)], [message, count])


def assign_tab(message: Any) -> None:
    with gr.Row():
        code = gr.Dropdown(list(SEED), value="T-101", label="Ticket")
        find = gr.Button("Look up")
    with gr.Row():
        found = [gr.Textbox(label=label, interactive=False) for label in ("About", "Owner")]
    find.click(look_up, code, found)
    owner = gr.Radio(AGENTS, value="Ana", label="New owner")
    note = gr.Textbox(label="Note")
    gr.Button("Assign", variant="primary").click(assign, [code, owner, note], message)


def quote_tab(message: Any) -> None:
    hours = gr.Number(1, label="Hours")
    extras = gr.CheckboxGroup(["On site", "Weekend", "Spare parts"], label="Extras")
    with gr.Accordion("Advanced", open=False):
        discount = gr.Slider(0, 50, 0, step=5, label="Discount")
    total = gr.Textbox(label="Total", interactive=False)
    with gr.Row():
        gr.Button("Calculate").click(quote, [hours, extras, discount], total)
        gr.Button("Send quote").click(lambda amount: f"Quote of {amount} sent", total, message)


def settings_tab(message: Any) -> None:
    signature = gr.Textbox("Help desk", label="Signature")
    language = gr.Dropdown(["English", "French", "German"], value="English", label="Language")
    days = gr.CheckboxGroup(["Weekdays", "Saturdays", "Sundays"], value=["Weekdays"], label="Opening days")
    is_away = gr.Checkbox(label="Send an away message")
    gr.Button("Save", variant="primary").click(save_settings, [signature, language, days, is_away], message)


TABS = {
    "New ticket": new_ticket_tab,
    "Queue": queue_tab,
    "Assign": assign_tab,
    worded("Quote", "Estimate"): quote_tab,
    "Settings": settings_tab,
}

with gr.Blocks(title="Support desk", analytics_enabled=False) as desk:
    gr.Markdown("# Support desk")
    banner = gr.Markdown()
    for title, fill in TABS.items():
        with gr.Tab(title):
            fill(banner)

uvicorn.run(gr.mount_gradio_app(api, desk, path="/"), host="127.0.0.1", port=int(sys.argv[2]), log_level="warning")
