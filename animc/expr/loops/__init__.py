"""Repetition, iteration and calculus. Each is one `call` node, whose function runs a body many times."""
