"""What a `free_body` draws: an arrow for each force, and places for the arrows and labels that keep apart."""
