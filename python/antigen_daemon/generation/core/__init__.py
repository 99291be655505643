"""What generation decides. Nothing here reads, writes or runs anything."""
