"""Decides what of traffic may be shown.

Reports show only what `allow_list` accepts. `project.masker_for` masks credentials there, and is the only
filter for prompts, logs and `reports.values`.
"""
