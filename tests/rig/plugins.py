"""An engine from outside the package, installed as pip would leave it."""


def install_plugin(project, group, name, class_name, source):
    """Gives the folder, which is put on the project's PYTHONPATH."""
    folder = project.folder.parent / "site-packages"
    write_plugin(folder, group, name, class_name, source)
    project.env["PYTHONPATH"] = with_folder(project.env, folder)
    return folder


def write_plugin(folder, group, name, class_name, source):
    package = folder / f"optics_{name}-1.dist-info"
    package.mkdir(parents=True)
    (package / "METADATA").write_text(f"Metadata-Version: 2.1\nName: optics-{name}\nVersion: 1\n")
    (package / "entry_points.txt").write_text(f"[{group}]\n{name} = optics_{name}:{class_name}\n")
    (folder / f"optics_{name}.py").write_text(source)


def with_folder(environment, folder):
    """The environment's PYTHONPATH, with the folder added."""
    return ":".join(filter(None, [environment.get("PYTHONPATH"), str(folder)]))
