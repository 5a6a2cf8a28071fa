//! What the five programs share. It is no library for other programs.
