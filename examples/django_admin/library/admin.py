from django.contrib import admin

from library.models import Author, Book

admin.site.register(Author)


@admin.register(Book)
class BookAdmin(admin.ModelAdmin):
    list_display = ("title", "author", "genre", "shelf", "copies", "featured")
    list_filter = ("genre", "featured")
    search_fields = ("title", "author__name")
    ordering = ("title",)
    actions = ("feature",)

    def feature(self, request, books):
        self.message_user(request, f"{books.update(featured=True)} books are now featured.")

    feature.short_description = "Feature selected books"
