"""The programmer for actions on pages."""
