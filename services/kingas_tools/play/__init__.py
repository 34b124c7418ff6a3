"""The terminal front end. It holds no rules: it draws the view, and offers its legal moves."""
