import { SshUser, startSshd } from '../../world/sshd'
import { openBaselineOn } from '../baselines'
import { openMuster, peerName, withEngine } from '../muster'
import { programOf } from '../programs'
import { interleave, median, type Scenario } from '../scenario'
import { type } from './echo'

const HOST = 'box'
const PEER = `${HOST}/${peerName(0)}`

/** Both sides cross the same sshd on loopback, so the network's own delay hides nothing. */
export const remoteEcho: Scenario = {
  names: ['echo-remote'],
  async run(rig) {
    const [near, plain] = [await rig.sandbox(), await rig.sandbox()]
    const far = near.another()
    const users = [new SshUser(near), new SshUser(plain)]
    const sshd = await startSshd(far, users.map(({ publicKey }) => publicKey).join(''))
    far.adopt(sshd.pid)
    for (const user of users) {
      user.name(HOST, sshd.port)
      user.trust(HOST, sshd.hostKey)
    }

    const args = programOf(far, 'echo')
    const muster = await openMuster(near)
    await withEngine(near, async (engine) => {
      await engine.call('host.add', { name: HOST, target: HOST, node: null })
      await engine.call('workspace.add', { name: 'home', path: '~' }, HOST)
      const config = { name: peerName(0), runtime: 'command', cwd: '/', args }
      const { id } = await engine.call('peer.add', { ...config, workspace: { name: 'home' } }, HOST)
      await engine.call('peer.start', { peer: id })
    })
    await muster.untilShown(1)

    const tmux = ['-u', '-S', `${far.root}/plain.sock`, '-f', '/dev/null']
    await far.run('tmux', [...tmux, 'new-session', '-d', ...args])
    const attach = ['ssh', '-t', HOST, 'tmux', ...tmux, 'attach']
    const floor = await openBaselineOn(plain, [attach], await muster.lookOf(PEER))
    await floor.untilShown(1)
    await rig.settle()

    const keys = rig.small ? 3 : 25
    const times = await interleave(rig.small ? 1 : 16, {
      muster: () => type(muster, keys, PEER),
      floor: () => type(floor, keys),
    })
    const [own, baseline] = [median(times.muster.flat()), median(times.floor.flat())]
    return [{ name: 'echo-remote', unit: 'ms', muster: own, baseline, against: 'ssh', target: 1.5 }]
  },
}
