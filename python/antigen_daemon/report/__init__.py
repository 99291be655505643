"""Writes a result out: the record, its views, the console summary and what CI systems show."""
