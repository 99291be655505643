package io.antigen.client

import io.antigen.AntigenException
import io.antigen.protocol.Event
import io.antigen.protocol.Line
import io.grpc.stub.StreamObserver
import java.util.concurrent.LinkedBlockingQueue

/** The events of one call. */
internal class Events(
    private val show: (Line) -> Unit,
    private val lastWords: () -> String,
) : StreamObserver<Event> {
    private val queue = LinkedBlockingQueue<Result<Event>>()

    /** While set, lines are shown as they come. Otherwise [nextAnswer] shows them, so that Gradle files them under its task. */
    @Volatile var unattended = false

    /** Shows lines up to the next event of another kind, and returns that. */
    fun nextAnswer(): Event {
        unattended = false
        while (true) {
            val event =
                queue.take().getOrElse {
                    queue.put(Result.failure(it))
                    throw AntigenException("Antigen's daemon stopped unexpectedly, so there is no result. ${lastWords()}".trim())
                }
            if (event.hasLine()) show(event.line) else return event
        }
    }

    override fun onNext(event: Event) = if (unattended && event.hasLine()) show(event.line) else queue.put(Result.success(event))

    override fun onError(error: Throwable) = queue.put(Result.failure(error))

    override fun onCompleted() = onError(IllegalStateException("The call has ended."))
}
