"""The gRPC edge: converts messages, calls the rest, and converts back."""

import os

# Read when grpc is imported. Our children exec at once, and its fork handlers would log on each.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
