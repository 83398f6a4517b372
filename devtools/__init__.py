"""The code behind `./dev`. It needs only the standard library, so it runs before any set-up."""
