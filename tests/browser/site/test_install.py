"""Following the site's own page, from a bare Python to a lesson that has run."""

import os
import subprocess
import urllib.request

from tools import lessons
from tools.site import visit


def test_the_commands_on_the_site_install_what_a_downloaded_lesson_needs(site, tmp_path):
    env = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    env["PIP_COMPILE"] = "0"  # half of the time of an install

    def shell(commands):
        subprocess.run(["sh", "-ec", commands], cwd=tmp_path, env=env, check=True)

    with visit.serve(site) as server:
        with visit.launch("chromium") as driver:
            driver.get(f"{server.url}01_quadratic_polyfit.html")
            lesson = driver.find_element("link text", "Download this lesson").get_property("href")
            driver.get(
                driver.find_element("link text", "run it as a notebook").get_property("href")
            )
            commands = driver.find_element("css selector", ".from-site pre").text
        assert server.url in commands
        urllib.request.urlretrieve(lesson, tmp_path / "lesson.ipynb")
        shell(commands)
    shell(". .venv/bin/activate; jupyter execute lesson.ipynb --output ran")
    outputs = [o for c in lessons.read(tmp_path / "ran.ipynb").cells for o in c.get("outputs", [])]
    assert any("application/vnd.jupyter.widget-view+json" in o.get("data", {}) for o in outputs)
    shell(".venv/bin/kernellab --no-launch")
    assert len(list(tmp_path.glob("kernellab-lessons/[0-9]*.ipynb"))) == len(lessons.find())
