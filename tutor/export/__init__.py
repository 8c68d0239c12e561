"""A taught task as a script that needs only Playwright."""

from tutor.export.script import Script, to_playwright

__all__ = ["Script", "to_playwright"]
