"""The Tests page."""
