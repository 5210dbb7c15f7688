import io
import shutil

import pytest
from PIL import Image, ImageDraw

from optics.project.load import load_settings
from optics.vision.cache import DetectorCache

# These need Tesseract, which `make setup` does not install.
pytestmark = pytest.mark.slow


def png_of(text):
    picture, png = Image.new("RGB", (200, 60), "white"), io.BytesIO()
    ImageDraw.Draw(picture).text((10, 15), text, "black", font_size=22)
    picture.save(png, "PNG")
    return png.getvalue()


def test_an_unchanged_picture_is_read_once(project, tmp_path, monkeypatch):
    counting = tmp_path / "tesseract"
    counting.write_text(f'#!/bin/sh\necho "$@" >> "{tmp_path}/calls"\nexec "{shutil.which("tesseract")}" "$@"\n')
    counting.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    project.configure(text_detection=["pytesseract"])
    eyes = DetectorCache(load_settings(project.folder), print)
    texts = ["Order 007", "Paid", "Order 007", "Paid"]
    assert [label.text for text in texts for label in next(eyes.view(png_of(text)).readings())] == texts
    assert (tmp_path / "calls").read_text().count("--psm") == 2


def test_a_wrong_capability_turns_its_detector_off_with_a_warning(project):
    project.configure(
        text_detection=[{"pytesseract": {"capabilities": {"language": "elvish"}}}],
        image_detection=[{"templatematch": {"capabilities": {"threshold": 80}}}],
    )
    warnings = []
    eyes = DetectorCache(load_settings(project.folder), warnings.append)
    assert eyes.text.ready == eyes.images.ready == {}
    assert "threshold should be a number from 0.5 to 1" in warnings[0]
    assert "language should be one of those installed (eng" in warnings[1]
