"""What a pack declares, and the catalogue of all that the installed packs have."""
