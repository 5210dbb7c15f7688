"""The admin, and two calls with which tests reset the library and see what it holds."""

from django.conf import settings
from django.contrib import admin
from django.http import JsonResponse
from django.urls import path
from django.utils.html import escape
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from library.models import Book, restock


def books(request):
    found = Book.objects.filter(title=request.GET["title"]) if "title" in request.GET else Book.objects.all()
    return JsonResponse({"books": list(found.order_by("title").values())})


@csrf_exempt
@require_POST
def reset(request):
    restock()
    return books(request)


def relabel_sign_in(get_response):
    def middleware(request):
        response = get_response(request)
        label = f'value="{escape(settings.SIGN_IN_LABEL)}"'
        response.content = response.content.replace(b'value="Log in"', label.encode())
        return response

    return middleware


urlpatterns = [path("admin/", admin.site.urls), path("api/books", books), path("api/reset", reset)]
