import { chore } from '#shared/chore'
import { Refusal } from '#shared/refusal'
import type { Rule, RuleDraft } from '#shared/rule'
import type { Inbox } from '../approvals/inbox'
import type { Core } from '../core'
import type { Rulebook } from '../rules/rulebook'
import { callHost, gather } from './calls'
import type { Hosts, Remote } from './hosts'

/** A rule is kept where its peer runs, so it holds with no console. Those for the whole fleet go to every host. */
export function routeRules({ hub }: Core, hosts: Hosts, rulebook: Rulebook, inbox: Inbox): void {
  const withHosts = (own: Rule[]): Rule[] =>
    [...own, ...hosts.all().flatMap(({ mirror }) => mirror.rules)].sort(
      (a, b) => a.createdAt - b.createdAt,
    )
  const hostOf = (drafts: RuleDraft[]): Remote | undefined => {
    const [remote, ...others] = new Set(
      drafts.map(({ scope }) => hosts.ofPeer('peer' in scope && scope.peer)),
    )
    if (others.length > 0)
      throw new Refusal('invalid', 'Add the rules for each host by themselves.')
    return remote
  }
  const holderOf = (id: string): Remote | undefined =>
    rulebook.all().some((rule) => rule.id === id)
      ? undefined
      : hosts.all().find(({ mirror }) => mirror.rules.some((rule) => rule.id === id))

  hub.amend('rules.changed', withHosts)
  hub.wrap('rule.list', async (_, __, local) => withHosts(await local()))
  hub.wrap('rule.add', (params, _, local) => {
    const remote = hostOf(params.rules)
    return remote ? callHost(remote, 'rule.add', params) : local()
  })
  hub.wrap('rule.remove', (params, _, local) => {
    const remote = holderOf(params.id)
    return remote ? callHost(remote, 'rule.remove', params) : local()
  })
  hub.wrap('rule.update', (params, _, local) => {
    const remote = holderOf(params.id)
    if (remote !== hostOf([params.rule]))
      throw new Refusal(
        'invalid',
        'A rule cannot move to another host. Add it there, and remove this one.',
      )
    return remote ? callHost(remote, 'rule.update', params) : local()
  })
  hub.wrap('rule.propose', (params, _, local) => {
    const remote = hosts.ofPeer(inbox.get(params.id).peer)
    return remote ? callHost(remote, 'rule.propose', params) : local()
  })
  hub.wrap('rule.preview', async (params, _, local) => {
    const remote = hostOf(params.rules)
    const forAll = params.rules.every(({ scope }) => scope.type === 'fleet')
    if (!remote && !forAll) return local()
    const answers = remote
      ? [{ remote, result: await callHost(remote, 'rule.preview', params) }]
      : await gather(hosts, 'rule.preview', params)
    const total = remote ? { examined: 0, matched: 0, latest: [], decides: [] } : await local()
    return answers.reduce(
      (sum, { remote: { mirror }, result }) => ({
        examined: Math.max(sum.examined, result.examined, sum.matched + result.matched),
        matched: sum.matched + result.matched,
        latest: [...sum.latest, ...result.latest.map((one) => mirror.namedRequest(one))],
        decides: [...sum.decides, ...result.decides],
      }),
      total,
    )
  })

  const announce = (): void => hub.broadcast('rules.changed', rulebook.all())
  const sharing = new WeakMap<Remote, () => void>()
  hosts.on('added', (remote) => {
    const { link, mirror } = remote
    const share = chore(
      async () =>
        link.visit?.call('member.rules', {
          rules: rulebook.all().filter(({ scope }) => scope.type === 'fleet'),
        }),
      () => link.visit !== null,
    )
    sharing.set(remote, share)
    link.on('online', share)
    mirror.on('rules', announce)
  })
  hosts.on('removed', announce)
  rulebook.on('changed', () => {
    for (const remote of hosts.all()) sharing.get(remote)?.()
  })
}
