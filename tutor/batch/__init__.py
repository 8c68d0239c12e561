"""Running a taught task for one set of inputs or a sheet of them: rows, workers, progress and results."""
