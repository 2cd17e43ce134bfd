"""Views, margins, ticks and legends: what is settled once for a whole run."""
