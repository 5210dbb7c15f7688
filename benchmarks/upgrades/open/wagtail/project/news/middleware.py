from collections.abc import Callable

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]


def as_editor(view: View) -> View:
    """Every test starts signed in, so that the same three steps do not count once for each."""

    def signed_in(request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/admin/"):
            request.user = User.objects.get(username="editor")
        return view(request)

    return signed_in
