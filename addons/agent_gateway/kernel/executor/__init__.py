"""Every write is an operation that ``executor.py`` runs. The other files are its gates."""
