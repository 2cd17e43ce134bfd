"""The lines on which a function of the plane has given values: implicit curves and contours. Units are px."""
