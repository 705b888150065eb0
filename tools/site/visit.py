"""Serve a built site on this machine, and drive it in Chromium or Firefox through WebDriver."""

import os
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE = 300  # seconds: only a failure waits so long
PHONE, DESKTOP = (390, 844), (1280, 800)


class Server(ThreadingHTTPServer):
    """Serves a folder under its own name, as a host serves a project's pages."""

    request_queue_size = 64

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder = folder.resolve()
        self.url = f"http://127.0.0.1:{self.server_port}/{self.folder.name}/"
        self.log: list[tuple[str, int]] = []  # each path asked for, with its status
        self.latency = 0.0
        self.held: str | None = None  # a path that contains this waits until it is None
        self.refused: str | None = None  # a path that contains this gets an error

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Say nothing when a browser leaves a page in the middle of a reply."""


class _Handler(SimpleHTTPRequestHandler):
    server: Server

    def translate_path(self, path: str) -> str:
        self.directory = str(self.server.folder)
        prefix = f"/{self.server.folder.name}/"
        return super().translate_path(path.removeprefix(prefix)) if path.startswith(prefix) else ""

    def do_GET(self) -> None:
        time.sleep(self.server.latency)
        while (held := self.server.held) and held in self.path:
            time.sleep(0.02)
        if (refused := self.server.refused) and refused in self.path:
            self.send_error(503)
        else:
            super().do_GET()

    def log_request(self, code: Any = 0, size: Any = 0) -> None:
        self.server.log.append((self.path, int(code)))

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def serve(folder: Path) -> Iterator[Server]:
    with Server(folder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def _program(name: str) -> str:
    """Find a program by $CHROMIUM, $FIREFOX_ESR and so on, or on PATH. Nothing is downloaded."""
    setting = name.upper().replace("-", "_")
    if found := os.environ.get(setting) or shutil.which(name):
        return found
    raise RuntimeError(f"No {name} on PATH: install it, or set {setting} to its path")


@contextmanager
def launch(name: str, *, javascript: bool = True) -> Iterator[Any]:
    """Yield the driver of a headless "chromium" or "firefox"."""
    options: Any = webdriver.FirefoxOptions() if name == "firefox" else webdriver.ChromeOptions()
    options.enable_bidi = True
    options.add_argument("--headless")
    driver: Any
    if name == "firefox":
        options.binary_location = _program("firefox-esr")
        options.set_preference("javascript.enabled", javascript)
        options.set_preference("ui.useOverlayScrollbars", 1)
        driver = webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver")))
    else:
        options.binary_location = _program("chromium")
        flags = ["disable-gpu", "disable-background-networking", "disable-component-update"]
        flags += ["hide-scrollbars"]  # a phone's take no room
        flags += ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        flags += ["blink-settings=scriptEnabled=false"] * (not javascript)
        for flag in flags:
            options.add_argument(f"--{flag}")
        driver = webdriver.Chrome(options, webdriver.ChromeService(_program("chromedriver")))
    with driver:
        driver.set_script_timeout(PATIENCE)
        yield driver


def resize(driver: Any, size: tuple[int, int]) -> None:
    viewport = {"width": size[0], "height": size[1]}
    driver.browsing_context.set_viewport(context=driver.current_window_handle, viewport=viewport)


def wait(condition: Any) -> Any:
    """Return the first true value of a function of no arguments."""
    nothing: Any = None
    return WebDriverWait(nothing, PATIENCE, poll_frequency=0.1).until(lambda _: condition())


def typeset(driver: Any) -> None:
    driver.execute_script("return window.MathJax?.startup?.promise.then(() => null)")
