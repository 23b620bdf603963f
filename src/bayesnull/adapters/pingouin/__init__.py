"""Tables of pingouin, under its column names both before and after 0.6."""
