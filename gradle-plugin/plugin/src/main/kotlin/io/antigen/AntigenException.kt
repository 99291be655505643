package io.antigen

/** A failure whose message tells the user all that they need. */
class AntigenException(
    message: String,
) : RuntimeException(message)
