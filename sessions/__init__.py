"""The notebook as data: cells, examples, answers, lessons and the file format."""
