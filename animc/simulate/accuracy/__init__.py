"""The guard on accuracy: estimates of error, and the search for steps that are fine enough."""
