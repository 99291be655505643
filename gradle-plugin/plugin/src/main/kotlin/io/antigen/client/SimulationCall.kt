package io.antigen.client

import io.antigen.AntigenException
import io.antigen.protocol.BuildGrpc
import io.antigen.protocol.Extent
import io.antigen.protocol.Finished
import io.antigen.protocol.SimulateCommand
import io.antigen.protocol.SimulateFinish
import io.antigen.protocol.SimulateStart

/** One project's simulation, from its start to its reports. */
internal class SimulationCall(
    stub: BuildGrpc.BuildStub,
    start: SimulateStart,
    private val events: Events,
) {
    private val commands = stub.simulate(events).apply { onNext(SimulateCommand.newBuilder().setStart(start).build()) }
    private val answer by lazy { events.nextAnswer().also { events.unattended = true } }

    /** Waits until the daemon has read the project's settings, and throws if they are wrong. */
    fun awaitJvmArgs(): List<String> = if (answer.hasReady()) answer.ready.jvmArgsList else throw AntigenException(answer.finished.message)

    fun finish(extent: Extent): Finished {
        awaitJvmArgs()
        events.unattended = false
        commands.onNext(SimulateCommand.newBuilder().setFinish(SimulateFinish.newBuilder().setExtent(extent)).build())
        commands.onCompleted()
        return events.nextAnswer().finished
    }
}
