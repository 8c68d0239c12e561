"""The notebook: a Textual front end on one Teaching."""

from tutor.tui.app import NotebookApp, run_notebook

__all__ = ["NotebookApp", "run_notebook"]
