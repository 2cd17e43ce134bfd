"""Help with writing scenes: starter templates, and the JSON Schema for editors."""
