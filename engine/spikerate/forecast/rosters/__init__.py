"""What-ifs about who plays for whom."""
