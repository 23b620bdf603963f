"""What every layer needs: input checks, name matching and progress."""
