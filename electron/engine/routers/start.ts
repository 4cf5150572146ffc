import { describePowers } from '#shared/router'
import type { Core } from '../core'
import type { Connection } from '../server/hub'
import { type DeviceCaller, serveDevices } from './devices'
import { eventAsSeenBy } from './sight'
import { serveSpeech } from './speech'

/** The engine's side of routers: what they report, what they may see, their devices, and speech. */
export function serveRouters(core: Core): DeviceCaller {
  const { hub, fleet, runs } = core
  hub.screenEvents(eventAsSeenBy)

  const reporters = new Map<string, Connection>()
  const passOn = (peer: string): void => {
    const { report } = fleet.view(peer)
    if (report) runs.find(peer)?.session.hear?.(report.detail)
  }
  hub.handle('router.report', (report, connection) => {
    if (connection.caller.role !== 'router') return
    const { peer } = connection.caller
    reporters.set(peer, connection)
    fleet.annotate(peer, { report })
    passOn(peer)
  })
  // A quick router reports before the engine has hold of its pane.
  runs.on('opened', ({ peer }) => passOn(peer))
  runs.on('ended', (peer) => {
    reporters.delete(peer)
    fleet.annotate(peer, { report: null })
  })

  // A connection has the powers that it began with, so it must not outlast them.
  const grants = new Map<string, string>()
  const noteGrant = (peer: string): void => {
    const { config, launch } = fleet.find(peer) ?? {}
    const grant = config && launch ? `${launch.id} ${describePowers(config.powers)}` : ''
    if (grants.get(peer) === grant) return
    grants.set(peer, grant)
    hub.dismiss((caller) => 'powers' in caller && caller.peer === peer)
  }
  for (const { id } of fleet.all()) noteGrant(id)
  fleet.on('changed', noteGrant).on('removed', noteGrant)

  serveSpeech(core, () =>
    [...reporters]
      .map(([peer, connection]) => ({ peer, connection }))
      .find(
        ({ peer, connection }) => !connection.gone.aborted && fleet.view(peer).report?.transcribes,
      ),
  )
  return serveDevices(core)
}
