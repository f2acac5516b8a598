"""The manual keeps up with the product."""

import re

import pytest
from django.conf import settings
from django.core.management import get_commands, load_command_class

PAGES = [settings.ASSETS / "README.md", *(settings.ASSETS / "docs").rglob("*.md")]
MANUAL = "\n".join(page.read_text() for page in PAGES)
OWN_COMMANDS = {
    name: app for name, app in get_commands().items() if app in ("jiaokan", *settings.JIAOKAN_APPS)
}


@pytest.mark.parametrize("name", sorted(OWN_COMMANDS))
def test_every_command_and_flag_is_documented(name):
    command = load_command_class(OWN_COMMANDS[name], name)
    flags = [
        action.option_strings[-1]
        for action in command.create_parser("", name)._actions
        if action.option_strings
    ]
    own_flags = set(flags) - {"--help", *command.suppressed_base_arguments}
    assert re.search(rf"(run |jiaokan |`){name}\b", MANUAL)
    assert [flag for flag in sorted(own_flags) if flag not in MANUAL] == []


def test_every_setting_is_documented():
    read = set(re.findall(r'env\.\w+\("(\w+)"', (settings.PACKAGE / "settings.py").read_text()))
    assert read == set(re.findall(r"^\| `(\w+)`", (settings.ASSETS / "docs/settings.md").read_text(), re.M))


def test_links_between_pages_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text())]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
