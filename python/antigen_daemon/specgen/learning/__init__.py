"""Finding out, rehearsal by rehearsal, which requests the server accepts."""
