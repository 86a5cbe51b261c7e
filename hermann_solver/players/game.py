"""The compiled referee. It alone has the true layout, and hands the player a view."""
