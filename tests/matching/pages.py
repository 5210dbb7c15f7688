"""Pieces of pages. `ours` marks the remembered element, and on a later page the only right answer."""

NAV = '<nav><a href="#help">Help</a> <a href="#prices">Prices</a></nav>'


def listed(template, names, ours=None, around="{}", without=()):
    """`template` has `{name}`, and `{ours}` in its control. Rows in `without` have lost what is in brackets."""
    rows = (template.format(name=name, ours="ours" * (name == ours), n=n) for n, name in enumerate(names))
    kept = (
        row.partition("[")[0] + row.partition("]")[2] if name in without else row
        for name, row in zip(names, rows, strict=True)
    )
    return around.format("".join(kept).replace("[", "").replace("]", ""))


TABLE = "<h1>People</h1><table><tr><th>Name</th><th>Role</th><th></th></tr>{}</table>"
ROWS = {
    "table": ("<tr><td>{name}</td><td>Clerk</td><td>[<button id=e{n} {ours}>Edit</button>]</td></tr>", TABLE),
    "numbered table": ("<tr><td>{n}</td><td>{name}</td><td>[<a href=/u/{n}/edit {ours}>Edit</a>]</td></tr>", TABLE),
    "cards": (
        "<div class=card><b>New</b><h3>{name}</h3><p>$5</p>[<button {ours}>Add to cart</button>]</div>",
        "<div>{}</div>",
    ),
    "bare divs": ("<div><span>{name}</span> [<button {ours}>Edit</button>]</div>", "<h1>People</h1><div>{}</div>"),
    "list": ("<li>{name} [<button {ours}>Edit</button>] <button>Delete</button></li>", "<ul>{}</ul>"),
    "flat": ("<span>{name}</span> [<button {ours}>Edit</button>]<br>", "<div>{}</div>"),
    "icons": (
        "<li>{name} [<button {ours}><i class='fa fa-pen'>&nbsp;</i></button>]"
        "<button><i class='fa fa-trash'>&nbsp;</i></button></li>",
        "<ul>{}</ul>",
    ),
    "checkboxes": (
        "<tr><td>[<input type=checkbox {ours}>]</td><td>{name}</td><td>Clerk</td></tr>",
        "<table>{}</table>",
    ),
    "switches": ("<div><span>{name}</span>[<button class=switch {ours}>&nbsp;</button>]</div>", "<div>{}</div>"),
    "fields": ("<tr><td>{name}</td><td>Clerk</td><td>[<input name=q{n} {ours}>]</td></tr>", TABLE),
}
PEOPLE = ["Ana", "Ben", "Cleo"]
