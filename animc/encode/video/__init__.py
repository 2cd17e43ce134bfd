"""Video and sound through ffmpeg."""
