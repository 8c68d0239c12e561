"""Real Chromium: look at a page, act on it, wait for what follows, and record a person."""

from learners.expectations.spelling import same_value
from tutor.browser.chromium import Browser, has_display, launch
from tutor.browser.effects import Effect
from tutor.browser.notes import Recorded
from tutor.browser.recording import Recording
from tutor.browser.tab import Tab

__all__ = ["Browser", "Effect", "Recorded", "Recording", "Tab", "has_display", "launch", "same_value"]
