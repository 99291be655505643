"""Driving the Claude Code CLI."""
