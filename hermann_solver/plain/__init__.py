"""The rules on real cards, in ordinary Python: it parses, shows, replays and referees."""
