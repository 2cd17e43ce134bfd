"""Listings of source code."""
