"""Every command, declared once. A handler's docstring is its help, and what it returns is told to the person."""

from tutor.teaching.commands import checks, conversation, demonstration, steps  # noqa: F401 (importing them declares them)
from tutor.teaching.commands.registry import COMMANDS, Command, help_text, spot_named

__all__ = ["COMMANDS", "Command", "help_text", "spot_named"]
