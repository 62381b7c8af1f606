"""Accounts and My Results."""
