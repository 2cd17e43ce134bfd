"""Solves circuits: `wiring` joins the parts, and `stepper` follows them in time."""
