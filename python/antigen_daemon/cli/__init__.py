"""The `antigen` command. Each command is a module with `add_arguments(parser)` and `execute(args, emit)`."""
