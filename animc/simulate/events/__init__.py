"""Discrete events (`when`, `at`, `every`, bounces at the edges): detection, firing and their log."""
