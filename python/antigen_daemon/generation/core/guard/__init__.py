"""What a candidate may use, reach and change."""
