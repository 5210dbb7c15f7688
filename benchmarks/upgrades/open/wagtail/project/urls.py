from django.contrib.staticfiles.views import serve
from django.urls import include, path
from django.views.decorators.cache import cache_control

urlpatterns = [
    path("static/<path:path>", cache_control(max_age=3600)(serve), {"insecure": True}),
    path("admin/", include("wagtail.admin.urls")),
    path("documents/", include("wagtail.documents.urls")),
    path("", include("wagtail.urls")),
]
