"""What runs in a job's child process. Only this imports the samplers."""
