"""The reasons for which the request policy blocks a whole operation."""

EXCLUDED = "it matches `excludeOperations`"
UNCLASSIFIED = (
    "it is not known to create a record or to change one that this run created. "
    "To allow it, name it exactly in `operations`"
)
UNDELETABLE = "it is outside `operations`, and the records that it creates cannot be deleted"
UNLISTED = "it is neither in `operations` nor a prerequisite of an operation in it"
