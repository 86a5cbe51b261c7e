"""The rules on real cards, in ordinary Python: it parses, replays, referees and settles."""
