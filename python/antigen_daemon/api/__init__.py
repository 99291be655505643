"""What Python programs and the CLI call: each function hosts a daemon of its own."""
