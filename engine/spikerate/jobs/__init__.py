"""Long work in child processes, and the fits that it stores."""
