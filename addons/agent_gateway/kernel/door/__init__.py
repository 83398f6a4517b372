"""The gates of a call, in order, and the one path that every write takes."""
