"""A lending library's back office. The same code runs on both releases, each with its default theme. Run with PORT."""

import json
import sys
from pathlib import Path

from flask import Flask, flash
from flask_admin import Admin
from flask_admin.actions import action
from flask_admin.contrib.sqla import ModelView
from flask_sqlalchemy import SQLAlchemy

app = Flask(__name__)
app.config.update(SECRET_KEY="benchmark", SQLALCHEMY_DATABASE_URI=f"sqlite:///{Path.cwd()}/lending.db")
db = SQLAlchemy(app)


class Branch(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    name = db.Column(db.String(40), nullable=False)

    def __str__(self) -> str:
        return str(self.name)


class Book(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    title = db.Column(db.String(80), nullable=False)
    author = db.Column(db.String(80), nullable=False)
    year = db.Column(db.Integer)
    shelf = db.Column(db.String(10))
    lendable = db.Column(db.Boolean)
    branch_id = db.Column(db.ForeignKey(Branch.id))
    branch = db.relationship(Branch)


class Member(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    name = db.Column(db.String(80), nullable=False)
    email = db.Column(db.String(80))
    plan = db.Column(db.Enum("Adult", "Child", "Student"))
    newsletter = db.Column(db.Boolean)


class Books(ModelView):
    page_size = 5
    can_view_details = True
    column_list = ("title", "author", "year", "shelf", "branch", "lendable")
    column_searchable_list = ("title", "author")
    column_filters = ("author", "year", "shelf")
    column_default_sort = "id"

    @action("rebind", "Send for rebinding")
    def rebind(self, ids: list[str]) -> None:
        books = Book.query.filter(Book.id.in_(ids)).all()
        for book in books:
            book.lendable = False
        db.session.commit()
        flash(f"{' and '.join(book.title for book in books)} went for rebinding.")


class Members(ModelView):
    edit_modal = True
    column_editable_list = ("email",)


@app.post("/reset")
def reset() -> str:
    seed = json.loads(Path(__file__).with_name("seed.json").read_text())
    db.drop_all()
    db.create_all()
    for model, name in ((Branch, "branches"), (Book, "books"), (Member, "members")):
        db.session.add_all(model(**record) for record in seed[name])
    db.session.commit()
    return ""


@app.post("/withdraw/<int:number>")
def withdraw(number: int) -> str:
    """For planting a missing row."""
    Book.query.filter_by(id=number).delete()
    db.session.commit()
    return ""


admin = Admin(app, name="Town Library")
admin.add_view(Books(Book, db.session, name="Books"))
admin.add_view(Members(Member, db.session, name="Members", category="People"))
admin.add_view(ModelView(Branch, db.session, name="Branches"))
app.run("127.0.0.1", int(sys.argv[1]))
