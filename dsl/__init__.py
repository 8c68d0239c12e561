"""The page as arrays, and the language of forms that describe actions on it."""
