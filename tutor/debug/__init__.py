"""The debugger. It works offline from a session's stored pages, and only displays what a backend's Evidence holds."""
