"""The programmer's world for questions about one table."""
