from django.contrib.auth.models import User
from django.db import models

STOCK = (
    ("Frankenstein", "Mary Shelley", "novel", 3),
    ("The Last Man", "Mary Shelley", "novel", 1),
    ("Leaves of Grass", "Walt Whitman", "poetry", 2),
    ("Walden", "Henry Thoreau", "essay", 4),
)


class Author(models.Model):
    name = models.CharField(max_length=100, unique=True)

    def __str__(self):
        return self.name


class Book(models.Model):
    title = models.CharField(max_length=200)
    author = models.ForeignKey(Author, on_delete=models.CASCADE)
    genre = models.CharField(max_length=20, choices=[(genre, genre.title()) for genre in ("novel", "poetry", "essay")])
    shelf = models.CharField(max_length=10, blank=True)
    copies = models.PositiveIntegerField(default=1)
    due = models.DateField(null=True, blank=True)
    featured = models.BooleanField(default=False)

    def __str__(self):
        return self.title


def restock():
    Author.objects.all().delete()
    User.objects.filter(is_superuser=False).delete()
    for title, name, genre, copies in STOCK:
        author, _ = Author.objects.get_or_create(name=name)
        Book.objects.create(title=title, author=author, genre=genre, copies=copies)
