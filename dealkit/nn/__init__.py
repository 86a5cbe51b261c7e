"""Small networks over sparse features: in integers for play, and in floating point to learn."""
