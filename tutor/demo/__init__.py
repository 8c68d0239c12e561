"""A practice site, and a tour that teaches tutor a chore on it."""
