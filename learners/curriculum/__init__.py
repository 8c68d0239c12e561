"""What the learner is fitted on: model-written wording, and the pages and demonstrations that are generated for it."""
