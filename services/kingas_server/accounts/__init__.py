"""Who calls, what they may read, and how often they may ask."""
