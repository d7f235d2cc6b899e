"""Finds code that lacks a fix, by comparing statements with those that the fix edited."""
