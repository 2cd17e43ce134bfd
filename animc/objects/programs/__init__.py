"""What shows the data of a program: arrays and variables."""
