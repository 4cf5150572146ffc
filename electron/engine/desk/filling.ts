import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { adapterFor } from '#adapters/registry'
import type { Seat } from '#shared/desk/records'
import { suggestName } from '#shared/names'
import { DEFAULT_CONFIG, MAX_DESCRIPTION, MUSTER, OWNER } from '#shared/peer'
import type { Client } from '#shared/protocol/client'
import type { Params } from '#shared/protocol/commands'
import { Refusal } from '#shared/refusal'
import { adviseModel } from './advisor'
import type { Actor } from './desk'
import { patchesOf } from './entries'
import { modelNamed, occupantFor } from './models'
import { asOwner, type Office, occupantOf, requireCoordinator, requireParty } from './office'
import { usableProject } from './projects'
import { type Records, stems } from './records'
import rules from './starters/seat.md?raw'

/** Puts peers in seats. */
export class Filling {
  readonly #office: Office
  readonly #busy = new Set<string>()

  constructor(office: Office) {
    this.#office = office
  }

  async launch(actor: Actor, params: Params<'desk.launch'>): Promise<Seat> {
    const { seat: address, model, replace } = params
    const records = await this.#office.desk.read()
    const seat = records.seat(address)
    requireCoordinator(records, actor, seat.project, 'launch a seat')
    requireParty(records, address)
    usableProject(this.#office, records, seat.project)
    if (params.trust && actor.name !== OWNER)
      throw new Refusal('forbidden', 'Only the owner can trust a folder.')
    if (this.#busy.has(address))
      throw new Refusal('conflict', `${address} is being launched already.`)
    const occupant = occupantOf(this.#office, address)
    if (occupant && !replace && model !== undefined && model !== seat.model)
      throw new Refusal(
        'conflict',
        `${occupant.config.name} fills ${address}. Replace it to change the model.`,
      )
    this.#busy.add(address)
    await asOwner(this.#office, async (engine) => {
      const peer =
        occupant && !replace ? occupant.id : await this.#fill(engine, actor, records, params)
      if (occupant && !replace && params.trust) {
        const trust = { ...occupant.config.trust, folder: true }
        await engine.call('peer.update', { peer, changes: { trust } })
        // It may wait at that very question, which is answered only as it appears.
        if (occupant.status.state === 'starting') await engine.call('peer.stop', { peer })
      }
      await engine.call('peer.start', { peer })
    }).finally(() => this.#busy.delete(address))
    return (await this.#office.desk.read()).seat(address)
  }

  async #fill(
    engine: Client,
    actor: Actor,
    records: Records,
    params: Params<'desk.launch'>,
  ): Promise<string> {
    const { desk, fleet, home, post } = this.#office
    const seat = records.seat(params.seat)
    const { address, worktree, purpose } = seat
    if (!worktree)
      throw new Refusal('invalid', `${address} has no worktree, and runs only headless.`)
    const id = params.model ?? seat.model ?? (await adviseModel(this.#office, records, seat)).answer
    const occupant = occupantFor(records, modelNamed(records, id))
    const before = occupantOf(this.#office, address)
    const isAgent = adapterFor(occupant.runtime).runtime.kind === 'agent'
    const taken = (await engine.call('mail.parties', {})).map(({ name }) => name)
    // A coordinator passes on the trust that the owner gave it in the same repository.
    const trusted = (before ?? occupantOf(this.#office, actor.name))?.config.trust.folder ?? false
    const settings = {
      ...occupant,
      cwd: worktree,
      mailNotice: !isAgent,
      name: before?.config.name ?? suggestName(address.split('@')[0] ?? '', taken),
      description: `${address}${purpose && `: ${purpose}`}`.slice(0, MAX_DESCRIPTION),
      trust: { ...DEFAULT_CONFIG.trust, folder: params.trust ?? trusted },
    }
    // The one in the seat stays if its successor could not start.
    await engine.call('peer.preflight', { ...settings, replacing: before?.id })
    await desk.change(actor, () => ({
      message: `${before ? 'Replace the occupant of' : 'Fill'} ${address} with ${id}`,
      writes: [{ stem: stems.seat(address), patches: patchesOf({ model: id }) }],
    }))
    if (before) await engine.call('peer.remove', { peer: before.id })
    const peer = (await engine.call('peer.add', settings)).id
    await mkdir(home.promptDir(peer), { recursive: true })
    await writeFile(join(home.promptDir(peer), 'SEAT.md'), rules.replace('{address}', address))
    fleet.update(peer, { seat: address })
    const how = isAgent ? 'the desk_seat tool' : '`muster desk seat`'
    const body = `You now fill the seat ${address}. Read it with ${how}: its tasks, checkpoint and threads. Then carry on from there.`
    await post.send(MUSTER, { to: [peer], topic: 'desk', body })
    return peer
  }
}
