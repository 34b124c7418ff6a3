"""What the features write their routes with."""
