"""The operating system: files, processes and logs."""
