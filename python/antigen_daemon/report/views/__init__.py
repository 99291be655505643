"""Each view turns a result into the text of one report. None of them writes a file."""
