"""What the notebook and the debugger both put on a screen."""
