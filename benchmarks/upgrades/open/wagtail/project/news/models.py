from django import forms
from django.db import models
from wagtail.admin.panels import FieldPanel
from wagtail.models import Page
from wagtail.snippets.models import register_snippet


def _choices(*names: str) -> list[tuple[str, str]]:
    return [(name, name) for name in names]


class Article(Page):
    byline = models.CharField(max_length=80, blank=True)
    section = models.CharField(max_length=20, choices=_choices("Local", "Business", "Sport"), default="Local")

    content_panels = (*Page.content_panels, FieldPanel("byline"), FieldPanel("section"))
    preview_modes = ()


@register_snippet
class Office(models.Model):
    name = models.CharField(max_length=80)
    size = models.CharField(max_length=20, choices=_choices("Desk", "Branch", "Headquarters"), default="Desk")

    panels = (FieldPanel("name"), FieldPanel("size", widget=forms.RadioSelect))

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return f"{self.name} ({self.size})"
