"""The one model of Antigen's settings, wherever they were written."""
