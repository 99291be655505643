"""What a recording shows: its calls, their operations and fields, and what the test had sent by then."""
