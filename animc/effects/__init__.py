"""What any object can have: reveal, trails, strobe pictures and instanced copies."""
