"""Teach a browser a task once, and replay it for any new input."""
