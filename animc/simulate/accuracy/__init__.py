"""Error control (the accuracy guard): estimates a run's errors, and picks a finer step if they show."""
