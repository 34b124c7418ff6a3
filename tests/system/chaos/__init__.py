"""The fault simulator: play through two nodes while things break, then judge what was left."""
