import re
import shutil

import pandas as pd
import pytest
from hypothesis import HealthCheck, settings
from support import WINE, data_file

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=25, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Wine 8 lacks a system library that these two need. Anywhere else, their absence is a failure."""
    try:
        return (yield)
    except ImportError as error:
        if WINE and (library := re.search("typst|calamine", error.name or "")):
            pytest.skip(f"Wine cannot load {library[0]}")
        raise


@pytest.fixture
def births():
    return pd.read_csv(data_file("birthwt.csv"))


@pytest.fixture
def visits():
    return pd.read_csv(data_file("respiratory.csv"))


@pytest.fixture
def pima():
    return pd.read_csv(data_file("pima_train.csv"))


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    # Just after a scroll, a click can go to a frame that has a process of its own, where that frame was before.
    together = ["--disable-site-isolation-trials"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[*quiet, *together])


@pytest.fixture
def page(browser):
    errors, context = [], browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    page = context.new_page()
    page.on("pageerror", errors.append)
    yield page
    context.close()
    assert not errors
