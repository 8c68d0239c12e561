"""Front ends that work a line at a time, on prompt-toolkit: the REPL, and the questions that a replay asks."""
