"""What to send: values, bodies, and the calls that supply what another call needs."""
