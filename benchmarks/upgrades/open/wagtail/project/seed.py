"""Fills a new database."""

import django

django.setup()

from django.contrib.auth.models import User  # noqa: E402
from news.models import Article, Office  # noqa: E402
from wagtail.contrib.redirects.models import Redirect  # noqa: E402
from wagtail.models import Collection, Page  # noqa: E402

User.objects.create_superuser("editor", "editor@news.test", first_name="Erin", last_name="Doyle")
for first, last in (("Amir", "Khan"), ("Bea", "Lopez"), ("Carl", "Meyer")):
    User.objects.create_user(first.lower(), f"{first.lower()}@news.test", first_name=first, last_name=last)
for title in ("Bridge reopens", "Ferry fares rise", "Library turns fifty", "Regatta results"):
    Page.objects.get(depth=2).add_child(instance=Article(title=title)).save_revision().publish()
for name in ("Bristol", "Cardiff", "Dundee"):
    Office.objects.create(name=name)
for path in ("/about-us", "/jobs"):
    Redirect.add_redirect(path, f"http://127.0.0.1{path}-new")
for name in ("Logos", "Press photos"):
    Collection.get_first_root_node().add_child(name=name)
